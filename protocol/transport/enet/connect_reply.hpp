// The one datagram of a connection that is ours and not ENet's.
#pragma once

#include <array>
#include <optional>

#include "shared/util/bytes.hpp"

namespace tallyho::protocol {

/// The server's answer to an ENet connect for which it keeps no state. It is shorter than the
/// connect, so forging the sender's address gains nothing.
struct ConnectReply {
  enum class Kind : std::uint8_t {
    cookie = 'c',   ///< connect again, with `value` as the connect's data
    refusal = 'r',  ///< `value` is a Reason
  };

  Kind kind = Kind::cookie;
  std::uint32_t connect_id = 0;  ///< copied from the connect, which a third party has not seen
  std::uint32_t value = 0;
};

/// Four bytes of 0xFF, the kind, the connect's id as it came, and the value in big-endian order.
using ConnectReplyBytes = std::array<std::uint8_t, 13>;

ConnectReplyBytes encode_connect_reply(const ConnectReply& reply);
std::optional<ConnectReply> decode_connect_reply(ByteView datagram);

/// Whether a datagram starts with four bytes of 0xFF, as none of ENet's does.
bool is_connectionless(ByteView datagram);

}  // namespace tallyho::protocol
