// A UDP relay that applies link conditions, on its caller's clock.
#pragma once

#include <functional>
#include <map>
#include <memory>

#include "client-stub/tools/netsim/link_conditions.hpp"
#include "client-stub/tools/netsim/udp_socket.hpp"

namespace tallyho::client {

/// A simulated link: clients connect to this in place of the server, and it delays, reorders and
/// loses their datagrams. It lies beneath ENet, so ENet's own resends suffer as well.
class Relay {
 public:
  /// Throws EnvironmentError.
  Relay(Address server, LinkConditions conditions, std::uint64_t seed);
  Relay(const Relay&) = delete;
  Relay& operator=(const Relay&) = delete;
  ~Relay();

  /// On loopback.
  Address address() const { return front_.address(); }

  /// Takes in what has arrived, and passes on what is due.
  void pump(Seconds now);

  /// Returns when a datagram arrives or is due, or after `at_most`.
  void wait(Seconds now, Seconds at_most) const;

  void set_conditions(LinkConditions conditions) { conditions_ = conditions; }

  /// Gives each client a new port toward the server, as a NAT does when it has forgotten them. Some
  /// go on passing what comes to the old port.
  void change_ports(bool old_ports_still_receive);

  /// Sees each datagram as it comes in, and may alter it.
  using Tap = std::function<void(Bytes& datagram, bool to_server)>;
  void set_tap(Tap tap) { tap_ = std::move(tap); }

 private:
  /// Each client has a socket of its own toward the server, which tells clients apart by address.
  struct Flow {
    Flow(Address from, IpAddress bind_ip, Random& seeds)
        : client(from), back({bind_ip, 0}), up(seeds.next()), down(seeds.next()) {}

    Address client;
    UdpSocket back;
    LinkModel up;
    LinkModel down;
    Seconds last_used = 0;
  };

  struct DelayedDatagram {
    std::shared_ptr<Flow> flow;
    bool to_server = false;
    Bytes bytes;
  };

  const std::shared_ptr<Flow>& flow_of(Address client);
  void drain(const UdpSocket& socket, const Flow* flow, Seconds now);
  void watch(const UdpSocket& socket, Flow* flow) const;

  Address server_;
  LinkConditions conditions_;
  Random seeds_;
  Tap tap_;
  UdpSocket front_;
  int epoll_;
  std::map<Address, std::shared_ptr<Flow>> flows_;
  std::vector<std::shared_ptr<Flow>> old_flows_;
  std::multimap<Seconds, DelayedDatagram> in_flight_;
  Seconds next_sweep_ = 0;
};

}  // namespace tallyho::client
