// Reads ENet's framing ahead of ENet, on either side, to keep from it what it handles badly.
#pragma once

#include <optional>
#include <span>
#include <variant>

#include "protocol/transport/enet/host.hpp"

namespace tallyho::protocol {

struct ConnectDatagram {
  std::uint32_t connect_id = 0;
  std::uint32_t cookie = 0;
};

/// Most datagrams are one state packet, which ENet would only copy, queue and hand back.
struct LoneState {
  ByteView packet;
  std::uint16_t group = 0;  ///< ENet's count of such packets
};

struct PeerDatagram {
  std::size_t peer = 0;
  std::optional<LoneState> lone_state;
};

/// Reads a datagram's ENet framing, and rejects all that no client of ours sends. ENet would let a
/// stranger fill its queues with fragments and far-future packets, and search them at length.
std::variant<Rejection, ConnectDatagram, PeerDatagram> inspect_datagram(
    Address from, ByteView datagram, std::span<const ENetPeer> peers);

/// Moves ENet's window of state packets on for one that it is not shown. It would otherwise fall
/// behind, and drop those that it is.
void note_bypassed(ENetPeer& peer, const LoneState& state);

/// Whether a datagram holds only what a server of ours sends. ENet's limit on waiting data counts
/// payload alone, so it would keep any number of empty sequenced packets, and 128 KiB of
/// bookkeeping for each packet that claims a million fragments.
bool is_safe_for_enet(ByteView datagram);

}  // namespace tallyho::protocol
