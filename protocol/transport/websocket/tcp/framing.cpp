#include "protocol/transport/websocket/tcp/framing.hpp"

#include <algorithm>
#include <new>

#include <wslay/wslay.h>

namespace tallyho::protocol {
namespace {

WebSocketFraming& framing_at(void* self) { return *static_cast<WebSocketFraming*>(self); }

}  // namespace

WebSocketFraming::WebSocketFraming(Role role, std::size_t max_message_bytes) {
  using Context = wslay_event_context*;
  wslay_event_callbacks callbacks{};
  callbacks.recv_callback = [](Context context, std::uint8_t* buffer, std::size_t capacity, int,
                               void* self) -> ssize_t {
    ByteView& input = framing_at(self).input_;
    if (input.empty()) {
      wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
      return -1;
    }
    const std::size_t count = std::min(capacity, input.size());
    std::copy_n(input.begin(), count, buffer);
    input = input.subspan(count);
    return static_cast<ssize_t>(count);
  };
  callbacks.send_callback = [](Context, const std::uint8_t* bytes, std::size_t count, int,
                               void* self) {
    Bytes& output = framing_at(self).output_;
    output.insert(output.end(), bytes, bytes + count);
    return static_cast<ssize_t>(count);
  };
  callbacks.genmask_callback = [](Context, std::uint8_t* mask, std::size_t count, void* self) {
    Random& random = framing_at(self).masks_;
    std::generate_n(mask, count, [&random] { return static_cast<std::uint8_t>(random.next()); });
    return 0;
  };
  callbacks.on_frame_recv_start_callback = [](Context, const wslay_event_on_frame_recv_start_arg*,
                                              void* self) { ++framing_at(self).frames_read_; };
  callbacks.on_msg_recv_callback = [](Context, const wslay_event_on_msg_recv_arg* got, void* self) {
    framing_at(self).on_message(got->opcode, {got->msg, got->msg_length}, got->status_code);
  };
  const auto init =
      role == Role::server ? wslay_event_context_server_init : wslay_event_context_client_init;
  if (init(&context_, &callbacks, this) != 0) throw std::bad_alloc();
  wslay_event_config_set_max_recv_msg_length(context_, max_message_bytes);
}

WebSocketFraming::~WebSocketFraming() { wslay_event_context_free(context_); }

void WebSocketFraming::read(ByteView bytes) {
  if (closed_) return;
  if (!has_message()) {
    messages_.clear();
    message_ends_.clear();
    next_ = 0;
  }
  input_ = bytes;
  const bool failed = wslay_event_recv(context_) != 0 || !wslay_event_get_read_enabled(context_);
  input_ = {};
  // wslay answers pings, closes and faults by itself.
  wslay_event_send(context_);
  if (!failed || closed_) return;
  const bool too_big = wslay_event_get_status_code_sent(context_) == close_code::too_big;
  fail(too_big ? Rejection::oversized : Rejection::junk);
}

void WebSocketFraming::on_message(std::uint8_t opcode, ByteView message, CloseCode code) {
  if (closed_) return;
  if (opcode == WSLAY_BINARY_FRAME) {
    messages_.insert(messages_.end(), message.begin(), message.end());
    message_ends_.push_back(messages_.size());
  } else if (opcode == WSLAY_CONNECTION_CLOSE) {
    closed_ = code;
  } else if (opcode == WSLAY_TEXT_FRAME) {
    wslay_event_queue_close(context_, close_code::protocol_error, nullptr, 0);
    wslay_event_shutdown_read(context_);
  }
}

void WebSocketFraming::fail(Rejection why) {
  fault_ = why;
  closed_ = why == Rejection::oversized ? close_code::too_big : close_code::protocol_error;
}

std::optional<ByteView> WebSocketFraming::next_message() {
  if (!has_message()) return std::nullopt;
  const std::size_t begin = next_ == 0 ? 0 : message_ends_[next_ - 1];
  return ByteView(messages_).subspan(begin, message_ends_[next_++] - begin);
}

// wslay would let a close overtake what is in its queue, so nothing is left there.
void WebSocketFraming::send(ByteView message) {
  const wslay_event_msg frame{WSLAY_BINARY_FRAME, message.data(), message.size()};
  wslay_event_queue_msg(context_, &frame);
  wslay_event_send(context_);
}

void WebSocketFraming::close(CloseCode code) {
  wslay_event_queue_close(context_, code, nullptr, 0);
  wslay_event_send(context_);
}

}  // namespace tallyho::protocol
