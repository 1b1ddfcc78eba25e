#include "client-stub/library/enet_screen.hpp"

#include <cstring>
#include <optional>

#include <enet/enet.h>

namespace tallyho::client {
namespace {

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

}  // namespace tallyho::client
