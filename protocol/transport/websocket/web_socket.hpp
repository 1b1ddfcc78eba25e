// A WebSocket, as a browser offers one: whole binary messages, in order, and a code when it closes.
#pragma once

#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

using CloseCode = std::uint16_t;

/// Those of RFC 6455 that we use.
namespace close_code {
constexpr CloseCode protocol_error = 1002;
constexpr CloseCode abnormal = 1006;  ///< never sent: the connection broke
constexpr CloseCode too_big = 1009;
constexpr CloseCode try_again_later = 1013;
}  // namespace close_code

/// No call blocks.
class WebSocket {
 public:
  WebSocket() = default;
  WebSocket(const WebSocket&) = delete;
  WebSocket& operator=(const WebSocket&) = delete;
  virtual ~WebSocket() = default;

  /// Reads what has arrived. Then take each `next_message`, which is valid until the next.
  virtual void poll() = 0;
  virtual std::optional<ByteView> next_message() = 0;

  /// Does nothing after `close`.
  virtual void send(ByteView message) = 0;
  /// Follows all that was sent.
  virtual void close(CloseCode code) = 0;
  virtual void flush() = 0;

  /// Whether the opening handshake is through. It stays true.
  virtual bool has_opened() const = 0;
  /// Set once nothing more can come, and every message has been taken.
  virtual std::optional<CloseCode> closed() const = 0;
  virtual std::size_t unsent_bytes() const = 0;
  virtual Traffic traffic() const = 0;
};

}  // namespace tallyho::protocol
