#include "protocol/transport/enet/connect_reply.hpp"

#include <cstring>

#include "shared/util/platform/sockets.hpp"

namespace tallyho::protocol {

ConnectReplyBytes encode_connect_reply(const ConnectReply& reply) {
  ConnectReplyBytes bytes{0xFF, 0xFF, 0xFF, 0xFF, static_cast<std::uint8_t>(reply.kind)};
  const std::uint32_t value = htonl(reply.value);
  std::memcpy(&bytes[5], &reply.connect_id, 4);
  std::memcpy(&bytes[9], &value, 4);
  return bytes;
}

std::optional<ConnectReply> decode_connect_reply(ByteView datagram) {
  if (!is_connectionless(datagram) || datagram.size() != sizeof(ConnectReplyBytes))
    return std::nullopt;
  ConnectReply reply{static_cast<ConnectReply::Kind>(datagram[4])};
  if (reply.kind != ConnectReply::Kind::cookie && reply.kind != ConnectReply::Kind::refusal)
    return std::nullopt;
  std::memcpy(&reply.connect_id, &datagram[5], 4);
  std::memcpy(&reply.value, &datagram[9], 4);
  reply.value = ntohl(reply.value);
  return reply;
}

bool is_connectionless(ByteView datagram) {
  return as_text(datagram).starts_with("\xFF\xFF\xFF\xFF");
}

}  // namespace tallyho::protocol
