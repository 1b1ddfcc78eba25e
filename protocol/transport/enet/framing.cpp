#include "protocol/transport/enet/framing.hpp"

#include <algorithm>
#include <cstddef>
#include <cstring>

namespace tallyho::protocol {
namespace {

/// How far past the next expected one a reliable packet may be, as ENet holds it until then.
constexpr int reliable_window = 64;

/// Takes one command, without its data, off the front of `bytes`.
std::optional<ENetProtocol> take_command(ByteView& bytes) {
  const std::uint8_t number = bytes.front() & ENET_PROTOCOL_COMMAND_MASK;
  if (number == ENET_PROTOCOL_COMMAND_NONE || number >= ENET_PROTOCOL_COMMAND_COUNT)
    return std::nullopt;
  const std::size_t size = enet_protocol_command_size(number);
  if (size > bytes.size()) return std::nullopt;
  ENetProtocol command{};
  std::memcpy(&command, bytes.data(), size);
  bytes = bytes.subspan(size);
  return command;
}

bool skip_data(ByteView& bytes, std::uint16_t wire_length) {
  const std::size_t length = ENET_NET_TO_HOST_16(wire_length);
  if (length > bytes.size()) return false;
  bytes = bytes.subspan(length);
  return true;
}

bool in_reliable_window(const ENetProtocolCommandHeader& header, const ENetPeer& peer) {
  if (header.channelID >= peer.channelCount) return false;
  const int ahead =
      static_cast<std::int16_t>(ENET_NET_TO_HOST_16(header.reliableSequenceNumber) -
                                peer.channels[header.channelID].incomingReliableSequenceNumber);
  return ahead <= reliable_window;
}

std::optional<Rejection> fault_in_command(ByteView& bytes, const ENetPeer& peer) {
  const auto command = take_command(bytes);
  if (!command) return Rejection::junk;
  switch (command->header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE: return std::nullopt;
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      if (!skip_data(bytes, command->sendUnsequenced.dataLength)) return Rejection::junk;
      return std::nullopt;
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      if (!skip_data(bytes, command->sendReliable.dataLength)) return Rejection::junk;
      if (!in_reliable_window(command->header, peer)) return Rejection::over_rate;
      return std::nullopt;
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT: return Rejection::oversized;
    default: return Rejection::junk;
  }
}

std::optional<ConnectDatagram> lone_connect(ByteView commands) {
  const auto command = take_command(commands);
  if (!command || !commands.empty() ||
      (command->header.command & ENET_PROTOCOL_COMMAND_MASK) != ENET_PROTOCOL_COMMAND_CONNECT ||
      ENET_NET_TO_HOST_32(command->connect.channelCount) < channel_count) {
    return std::nullopt;
  }
  return ConnectDatagram{command->connect.connectID, ENET_NET_TO_HOST_32(command->connect.data)};
}

std::optional<LoneState> lone_state(ByteView commands) {
  const auto command = take_command(commands);
  if (!command || command->header.channelID != index_of(Channel::state) ||
      (command->header.command & ENET_PROTOCOL_COMMAND_MASK) !=
          ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED ||
      ENET_NET_TO_HOST_16(command->sendUnsequenced.dataLength) != commands.size()) {
    return std::nullopt;
  }
  return LoneState{commands, ENET_NET_TO_HOST_16(command->sendUnsequenced.unsequencedGroup)};
}

/// Enough for the longest packet over the smallest MTU.
constexpr std::uint32_t max_fragments = 256;

/// How much data follows a command; nothing when the command is refused.
std::optional<std::size_t> data_after(const ENetProtocol& command) {
  switch (command.header.command & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE:
    case ENET_PROTOCOL_COMMAND_SEND_UNRELIABLE_FRAGMENT: return std::nullopt;
    case ENET_PROTOCOL_COMMAND_SEND_RELIABLE:
      return ENET_NET_TO_HOST_16(command.sendReliable.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
      return ENET_NET_TO_HOST_16(command.sendUnsequenced.dataLength);
    case ENET_PROTOCOL_COMMAND_SEND_FRAGMENT:
      if (ENET_NET_TO_HOST_32(command.sendFragment.fragmentCount) > max_fragments) {
        return std::nullopt;
      }
      return ENET_NET_TO_HOST_16(command.sendFragment.dataLength);
    default: return 0;
  }
}

}  // namespace

std::variant<Rejection, ConnectDatagram, PeerDatagram> inspect_datagram(
    Address from, ByteView datagram, std::span<const ENetPeer> peers) {
  if (datagram.size() > max_datagram_bytes) return Rejection::oversized;
  if (datagram.size() <= sizeof(ENetProtocolHeader)) return Rejection::junk;
  const unsigned header = datagram[0] << 8 | datagram[1];
  if ((header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED) != 0) return Rejection::junk;
  ByteView commands = datagram.subspan((header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0 ? 4 : 2);

  const std::size_t id = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
  if (id == ENET_PROTOCOL_MAXIMUM_PEER_ID) {
    if (const auto connect = lone_connect(commands)) return *connect;
    return Rejection::junk;
  }
  if (id >= peers.size() || peers[id].state == ENET_PEER_STATE_DISCONNECTED ||
      address_of(peers[id].address) != from) {
    return Rejection::junk;
  }
  if (const auto state = lone_state(commands)) return PeerDatagram{id, state};
  for (int count = 0; !commands.empty(); ++count) {
    if (count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS) return Rejection::junk;
    if (const auto fault = fault_in_command(commands, peers[id])) return *fault;
  }
  return PeerDatagram{id};
}

void note_bypassed(ENetPeer& peer, const LoneState& state) {
  constexpr unsigned window = ENET_PEER_UNSEQUENCED_WINDOW_SIZE;
  const auto ahead = static_cast<std::uint16_t>(state.group - peer.incomingUnsequencedGroup);
  if (ahead < window || ahead >= window * ENET_PEER_FREE_UNSEQUENCED_WINDOWS) return;
  peer.incomingUnsequencedGroup = static_cast<std::uint16_t>(state.group - state.group % window);
  std::ranges::fill(peer.unsequencedWindow, 0);
}

bool is_safe_for_enet(ByteView datagram) {
  if (datagram.empty()) return false;
  const bool has_time = (datagram[0] << 8 & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME) != 0;
  std::size_t at = has_time ? sizeof(ENetProtocolHeader) : offsetof(ENetProtocolHeader, sentTime);
  while (at < datagram.size()) {
    const std::uint8_t number = datagram[at] & ENET_PROTOCOL_COMMAND_MASK;
    const std::size_t size =
        number < ENET_PROTOCOL_COMMAND_COUNT ? enet_protocol_command_size(number) : 0;
    if (size == 0 || size > datagram.size() - at) return false;
    ENetProtocol command{};
    std::memcpy(&command, &datagram[at], size);
    const auto data = data_after(command);
    if (!data) return false;
    at += size + *data;
  }
  return at == datagram.size();
}

}  // namespace tallyho::protocol
