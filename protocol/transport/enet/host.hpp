// An ENet host and its socket, as both the server's and the client's transport use them.
#pragma once

#include <mutex>

#include <enet/enet.h>

#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

Address address_of(const ENetAddress& address);
ENetAddress to_enet(Address address);
ENetBuffer buffer_of(ByteView bytes);

struct DestroyHost {
  void operator()(ENetHost* host) const { enet_host_destroy(host); }
};
using UniqueHost = std::unique_ptr<ENetHost, DestroyHost>;

/// With room for `peers`. A client leaves it unbound, and the system gives it a port.
Result<UniqueHost> open_host(std::size_t peers);

/// Sends a datagram that is not ENet's. Returns whether the system took it.
bool send_datagram(const ENetHost& host, Address to, ByteView datagram);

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

  /// `max_waiting_bytes` may have come from one peer and not yet been handed over.
  Host(UniqueHost host, std::size_t max_waiting_bytes, PacketFilter filter, Seconds now = 0);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  /// Starts to read what is waiting, up to about `max_datagrams`. Then take each `next_event`,
  /// which reads on. Events come between the reads, as ENet drops a peer's packets until its
  /// connect event has been taken.
  void receive(Seconds now, int max_datagrams);
  std::optional<HostEvent> next_event();
  void flush();

  /// One of the peers must be free.
  ENetPeer& connect(Address to, std::uint32_t cookie);
  /// Sends a datagram that is not ENet's.
  void send_raw(Address to, ByteView datagram);
  /// For datagrams that went straight to the socket.
  void add_traffic(const Traffic& more) { traffic_ += more; }

  /// As of the last `receive`.
  Seconds now() const { return now_; }
  /// To be held around each call into ENet that may send or receive.
  ClockScope set_clock() const;
  Address address() const { return address_of(host_->address); }
  ENetSocket descriptor() const { return host_->socket; }
  std::span<ENetPeer> peers() { return {host_->peers, host_->peerCount}; }
  const Traffic& traffic() const { return traffic_; }

 private:
  static int intercept(ENetHost* host, ENetEvent* event);
  void service();
  void pace_peers(Seconds elapsed);
  bool readable() const;
  void count_traffic();

  UniqueHost host_;
  PacketFilter filter_;
  bool is_client_;
  Seconds now_;
  Traffic traffic_;
  std::optional<HostEvent> event_;  ///< which the last service gave
  int budget_ = 0;
  bool is_drained_ = false;  ///< it is known that the last service read all that was waiting
};

}  // namespace tallyho::protocol
