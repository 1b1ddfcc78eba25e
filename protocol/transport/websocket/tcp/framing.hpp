// WebSocket's framing, over wslay: a stream's bytes to messages and back. It knows no socket.
#pragma once

#include <vector>

#include "protocol/transport/websocket/web_socket.hpp"
#include "shared/sim/math/random.hpp"

struct wslay_event_context;

namespace tallyho::protocol {

class WebSocketFraming {
 public:
  enum class Role : std::uint8_t { client, server };

  WebSocketFraming(Role role, std::size_t max_message_bytes);
  WebSocketFraming(const WebSocketFraming&) = delete;
  WebSocketFraming& operator=(const WebSocketFraming&) = delete;
  ~WebSocketFraming();

  /// Takes the next bytes of the stream, however they are cut. Nothing counts after a close.
  void read(ByteView bytes);
  /// Valid until the next `read`.
  std::optional<ByteView> next_message();
  bool has_message() const { return next_ < message_ends_.size(); }

  void send(ByteView message);
  void close(CloseCode code);
  /// What is to be written. The caller erases what it has.
  Bytes& output() { return output_; }
  const Bytes& output() const { return output_; }

  /// The other side's code, or else ours for its fault.
  std::optional<CloseCode> closed() const { return closed_; }
  /// Why the stream was given up, if it was.
  std::optional<Rejection> fault() const { return fault_; }
  /// In total, with fragments and control frames, which cost as much to read as a message.
  std::uint64_t frames_read() const { return frames_read_; }

 private:
  void on_message(std::uint8_t opcode, ByteView message, CloseCode code);
  void fail(Rejection why);

  wslay_event_context* context_ = nullptr;
  ByteView input_;
  Bytes messages_;  ///< end to end
  std::vector<std::size_t> message_ends_;
  std::size_t next_ = 0;
  Bytes output_;
  Random masks_{0};  ///< they guard proxies from a page's scripts, so ours need not be secret
  std::optional<CloseCode> closed_;
  std::optional<Rejection> fault_;
  std::uint64_t frames_read_ = 0;
};

}  // namespace tallyho::protocol
