#include "protocol/transport/enet/connect_reply.hpp"

#include <cstring>

#include <arpa/inet.h>

namespace tallyho::protocol {

NoticeBytes encode_notice(const Notice& notice) {
  NoticeBytes bytes{0xFF, 0xFF, 0xFF, 0xFF, static_cast<std::uint8_t>(notice.kind)};
  const std::uint32_t value = htonl(notice.value);
  std::memcpy(&bytes[5], &notice.connect_id, 4);
  std::memcpy(&bytes[9], &value, 4);
  return bytes;
}

std::optional<Notice> decode_notice(ByteView datagram) {
  if (!is_connectionless(datagram) || datagram.size() != sizeof(NoticeBytes)) return std::nullopt;
  Notice notice{static_cast<Notice::Kind>(datagram[4])};
  if (notice.kind != Notice::Kind::cookie && notice.kind != Notice::Kind::refusal)
    return std::nullopt;
  std::memcpy(&notice.connect_id, &datagram[5], 4);
  std::memcpy(&notice.value, &datagram[9], 4);
  notice.value = ntohl(notice.value);
  return notice;
}

bool is_connectionless(ByteView datagram) {
  return as_text(datagram).starts_with("\xFF\xFF\xFF\xFF");
}

}  // namespace tallyho::protocol
