#include "protocol/transport/enet/peer.hpp"

#include <cstdlib>
#include <limits>

#include "shared/util/prefetch.hpp"

namespace tallyho::protocol {
namespace {

/// Past the MTU less this, ENet splits a packet and silently makes it reliable.
constexpr std::size_t enet_overhead = sizeof(ENetProtocolHeader) + sizeof(ENetProtocolSendFragment);

std::size_t memory_of(const ENetPacket& packet) {
  return packet.dataLength + sizeof(ENetPacket) + sizeof(ENetOutgoingCommand);
}

}  // namespace

EnetPeer::EnetPeer(Host& host, ENetPeer& peer) : host_(host), peer_(peer) {
  // ENet's own timeouts fire late and unevenly, so a peer's owner keeps the time instead.
  constexpr auto never = std::numeric_limits<std::uint32_t>::max();
  enet_peer_timeout(&peer_, 0, never, never);
}

EnetPeer::~EnetPeer() {
  // This also frees the queued packets, which point at `backlog_bytes_`.
  enet_peer_reset(&peer_);
}

void EnetPeer::configure() {
  peer_.mtu = std::min<std::uint32_t>(peer_.mtu, max_datagram_bytes);
  peer_.windowSize = ENET_PROTOCOL_MINIMUM_WINDOW_SIZE;  // the host makes it larger
  // Left on, the throttle drops inputs and snapshots whenever the round trip varies.
  enet_peer_throttle_configure(&peer_, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                               ENET_PEER_PACKET_THROTTLE_SCALE, 0);
}

std::span<std::uint8_t> EnetPeer::add_packet(Channel channel, std::size_t bytes) {
  // Sequenced packets would turn reliable once in 65535, and wait behind that one if it were lost.
  const auto flags =
      channel == Channel::state ? ENET_PACKET_FLAG_UNSEQUENCED : ENET_PACKET_FLAG_RELIABLE;
  ENetPacket* packet = enet_packet_create(nullptr, bytes, flags);
  if (packet == nullptr) std::abort();  // out of memory
  if (enet_peer_send(&peer_, static_cast<std::uint8_t>(channel), packet) != 0) {
    enet_packet_destroy(packet);
    discarded_.resize(bytes);
    return discarded_;
  }
  if (channel != Channel::state) {
    backlog_bytes_ += memory_of(*packet);
    packet->userData = &backlog_bytes_;
    packet->freeCallback = [](ENetPacket* done) {
      *static_cast<std::size_t*>(done->userData) -= memory_of(*done);
    };
  }
  return {packet->data, bytes};
}

// Either of these two may flush the whole host.
void EnetPeer::close(Reason reason) {
  const ClockScope clock = host_.set_clock();
  enet_peer_disconnect_later(&peer_, disconnect_code(reason));
}

void EnetPeer::close_now(Reason reason) {
  const ClockScope clock = host_.set_clock();
  enet_peer_disconnect_now(&peer_, disconnect_code(reason));
}

std::size_t EnetPeer::max_state_bytes() const { return peer_.mtu - enet_overhead; }

RoundTrip EnetPeer::round_trip() const {
  return {static_cast<int>(peer_.roundTripTime), static_cast<int>(peer_.roundTripTimeVariance)};
}

void EnetPeer::prefetch() const {
  tallyho::prefetch(*this);
  tallyho::prefetch(peer_);
}

}  // namespace tallyho::protocol
