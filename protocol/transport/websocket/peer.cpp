#include "protocol/transport/websocket/peer.hpp"

#include <cassert>
#include <cmath>
#include <utility>

namespace tallyho::protocol {
namespace {

constexpr std::uint8_t ping = 0xFE;
constexpr std::uint8_t pong = 0xFF;
constexpr Seconds ping_interval = 0.1;
/// A queue in a proxy does not show in our socket, but it holds up the ping.
constexpr Seconds congested_ping_wait = 1;

/// RFC 6455 leaves the codes from here on to applications.
constexpr CloseCode first_reason_code = 4000;

int to_ms(Seconds time) { return static_cast<int>(std::lround(time * 1000)); }

}  // namespace

CloseCode close_code_of(Reason reason) {
  return first_reason_code + static_cast<CloseCode>(reason);
}

std::optional<Reason> reason_of_close(CloseCode code) {
  if (code < first_reason_code || code > first_reason_code + UINT8_MAX) return std::nullopt;
  return static_cast<Reason>(code - first_reason_code);
}

WebSocketPeer::WebSocketPeer(std::unique_ptr<WebSocket> socket, Address address,
                             std::size_t max_unsent_bytes)
    : socket_(std::move(socket)), address_(address), max_unsent_bytes_(max_unsent_bytes) {
  assert(socket_);
}

void WebSocketPeer::receive(Seconds now) {
  now_ = now;
  socket_->poll();
  backed_up_ = socket_->unsent_bytes() > max_unsent_bytes_;
}

std::optional<WebSocketPeer::Message> WebSocketPeer::next_message() {
  using Kind = Message::Kind;
  const auto bytes = socket_->next_message();
  if (!bytes) return std::nullopt;
  if (bytes->empty()) return Message{Kind::junk};
  const std::uint8_t first = bytes->front();
  if (first < channel_count)
    return Message{Kind::packet, static_cast<Channel>(first), bytes->subspan(1)};
  if (bytes->size() > 1 || (first != ping && first != pong)) return Message{Kind::junk};
  if (first == ping) {
    socket_->send({&pong, 1});
  } else {
    on_pong();
  }
  return Message{Kind::ping_or_pong};
}

/// Smooths as TCP does, in RFC 6298.
void WebSocketPeer::on_pong() {
  if (!std::exchange(awaits_pong_, false)) return;
  const Seconds sample = now_ - *pinged_at_;
  const Seconds mean = mean_round_trip_.value_or(sample);
  round_trip_variance_ += (std::abs(sample - mean) - round_trip_variance_) / 4;
  mean_round_trip_ = mean + (sample - mean) / 8;
}

void WebSocketPeer::flush() {
  send_added();
  if (socket_->has_opened() && !awaits_pong_ &&
      (!pinged_at_ || now_ >= *pinged_at_ + ping_interval)) {
    socket_->send({&ping, 1});
    pinged_at_ = now_;
    awaits_pong_ = true;
  }
  socket_->flush();
}

bool WebSocketPeer::is_congested() const { return backed_up_ || ping_wait() > congested_ping_wait; }

std::span<std::uint8_t> WebSocketPeer::add_packet(Channel channel, std::size_t bytes) {
  send_added();
  // TCP would deliver it, but late, and would make the next one later still.
  sends_added_ = channel != Channel::state || !is_congested();
  added_.resize(1 + bytes);
  added_.front() = static_cast<std::uint8_t>(channel);
  return std::span(added_).subspan(1);
}

void WebSocketPeer::send_added() {
  if (std::exchange(sends_added_, false)) socket_->send(added_);
}

void WebSocketPeer::close(Reason reason) {
  send_added();
  socket_->close(close_code_of(reason));
}

void WebSocketPeer::close_now(Reason reason) {
  close(reason);
  socket_->flush();
}

std::size_t WebSocketPeer::backlog_bytes() const {
  return socket_->unsent_bytes() + (sends_added_ ? added_.size() : 0);
}

RoundTrip WebSocketPeer::round_trip() const {
  return {to_ms(mean_round_trip_.value_or(0)), to_ms(round_trip_variance_)};
}

}  // namespace tallyho::protocol
