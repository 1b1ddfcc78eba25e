// An ENet host and its socket, as both the server's and the client's transport use them.
#pragma once

#include <mutex>

#include <enet/enet.h>
#include <sys/socket.h>

#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

Address address_of(const ENetAddress& address);
ENetAddress to_enet(Address address);

/// The data of an ENet disconnection is the reason plus one, as ENet reports a timeout with 0.
constexpr std::uint32_t disconnect_code(Reason reason) {
  return static_cast<std::uint32_t>(reason) + 1;
}

constexpr Reason reason_of_disconnect(std::uint32_t code) {
  return code == 0 ? Reason::timed_out : static_cast<Reason>(code - 1);
}

/// Sets ENet's clock for as long as it lives. Left alone, ENet reads the wall clock, a step of
/// which upsets every timer. The clock is the whole process's, so it is locked, and then put back
/// for any other user of ENet.
class ClockScope {
 public:
  explicit ClockScope(std::uint32_t now_ms);
  ~ClockScope();

 private:
  std::lock_guard<std::recursive_mutex> lock_;
  std::uint32_t offset_ms_;
};

struct HostOptions {
  /// A server's address. A client has none, and leaves it to the system.
  std::optional<Address> bind;
  /// A socket on 0.0.0.0 with which to share the port.
  std::optional<int> wildcard;
  std::size_t peers = 1;
  std::size_t max_waiting_bytes = 0;  ///< received from one peer but not yet handed over
};

struct HostEvent {
  struct FreePacket {
    void operator()(ENetPacket* done) const { enet_packet_destroy(done); }
  };

  ENetEventType type = ENET_EVENT_TYPE_NONE;
  ENetPeer* peer = nullptr;
  Channel channel = Channel::control;
  std::uint32_t code = 0;  ///< of a disconnection
  std::unique_ptr<ENetPacket, FreePacket> packet;

  ByteView bytes() const { return {packet->data, packet->dataLength}; }
};

class Host {
 public:
  /// Sees each datagram before ENet does, and returns whether ENet may.
  using PacketFilter = std::function<bool(Address from, ByteView datagram)>;

  /// Throws EnvironmentError, naming the address, when it cannot be bound.
  Host(const HostOptions& options, PacketFilter filter, Seconds now = 0);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// Starts to read what is waiting, up to about `max_datagrams`. Then take each `next_event`,
  /// which reads on. Events come between the reads, as ENet drops a peer's packets until its
  /// connect event has been taken.
  void receive(Seconds now, int max_datagrams);
  std::optional<HostEvent> next_event();
  void flush();

  ENetPeer& connect(Address to, std::uint32_t cookie);
  /// Sends a datagram that is not ENet's.
  void send_raw(Address to, ByteView datagram);
  /// Sends whole datagrams. One that the system refuses is lost, as on any network.
  void send_batch(std::span<mmsghdr> datagrams);

  /// As of the last `receive`.
  Seconds now() const { return now_; }
  /// To be held around each call into ENet that may send or receive.
  ClockScope set_clock() const;
  Address address() const { return address_of(host_->address); }
  int descriptor() const { return host_->socket; }
  std::span<ENetPeer> peers() { return {host_->peers, host_->peerCount}; }
  const Traffic& traffic() const { return traffic_; }

 private:
  static int intercept(ENetHost* host, ENetEvent* event);
  void service();
  void limit_resend_waits();
  bool readable() const;
  void count_traffic();

  std::unique_ptr<ENetHost, decltype(&enet_host_destroy)> host_;
  PacketFilter filter_;
  bool is_client_;
  Seconds now_;
  Traffic traffic_;
  std::optional<HostEvent> event_;  ///< which the last service gave
  int budget_ = 0;
};

}  // namespace tallyho::protocol
