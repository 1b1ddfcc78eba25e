#pragma once

#include <optional>
#include <span>
#include <variant>

#include "protocol/transport/enet/host.hpp"
#include "server/net/net_stats.hpp"

namespace tallyho::net {

struct ConnectDatagram {
  std::uint32_t connect_id = 0;
  std::uint32_t cookie = 0;
};

struct PeerDatagram {
  std::size_t peer = 0;
  /// Most datagrams are one state packet, which ENet would only copy, queue and hand back.
  std::optional<ByteView> lone_state;
};

/// Reads a datagram's ENet framing, and rejects all that no client of ours sends. ENet would let a
/// stranger fill its queues with fragments and far-future packets, and search them at length.
std::variant<Rejection, ConnectDatagram, PeerDatagram> inspect_datagram(
    Address from, ByteView datagram, std::span<const ENetPeer> peers);

}  // namespace tallyho::net
