#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>

#include <enet/enet.h>
#include <sys/socket.h>

#include "shared/util/address.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::protocol {

enum class Channel : std::uint8_t {
  control,    ///< reliable: the handshake, joining, the level
  state,      ///< unreliable and unordered: inputs and snapshots
  bulletins,  ///< reliable: events and scores, which a level on its way must not hold up
};

constexpr std::size_t channel_count = 3;

/// Small enough to cross tunnels and mobile networks in one piece.
constexpr std::size_t max_datagram_bytes = 1200;

Address address_of(const ENetAddress& address);
ENetAddress to_enet(Address address);

struct HostOptions {
  Address bind;
  std::size_t peers = 1;
  std::size_t max_waiting_bytes = 0;  ///< received from one peer but not yet handed over
  int socket_buffer_bytes = 0;        ///< 0 leaves ENet's 256 KiB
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

/// UDP payload.
struct Traffic {
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t datagrams_sent = 0;
};

/// An ENet host and its socket. No call blocks.
class Host {
 public:
  /// Sees each datagram before ENet does, and returns whether ENet may.
  using PacketFilter = std::function<bool(Address from, ByteView datagram)>;

  /// Throws EnvironmentError, naming the address, when it cannot be bound.
  Host(const HostOptions& options, PacketFilter filter);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host();

  /// Starts to read what is waiting, up to about `max_datagrams`. Then take each `next_event`,
  /// which reads on. Events come between the reads, as ENet drops a peer's packets until its
  /// connect event has been taken.
  void receive(int max_datagrams);
  std::optional<HostEvent> next_event();

  /// How many datagrams were too long to read, since the last call.
  int take_oversized();
  void flush();

  ENetPeer& connect(Address to, std::uint32_t cookie);

  /// Sends a datagram that is not ENet's.
  void send_raw(Address to, ByteView datagram);
  /// Sends whole datagrams. One that the system refuses is lost, as on any network.
  void send_batch(std::span<mmsghdr> datagrams);

  Address address() const { return address_of(host_->address); }
  std::span<ENetPeer> peers() { return {host_->peers, host_->peerCount}; }
  const Traffic& traffic() const { return traffic_; }
  int receive_buffer_bytes() const;

 private:
  static int intercept(ENetHost* host, ENetEvent* event);
  void service();
  bool readable() const;
  void count_traffic();

  ENetHost* host_;
  PacketFilter filter_;
  Traffic traffic_;
  std::optional<HostEvent> event_;  ///< which the last service gave
  int budget_ = 0;
  int oversized_ = 0;
};

}  // namespace tallyho::protocol
