#include "client-stub/library/connection.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

namespace tallyho::client {
namespace {

using protocol::Reason;

constexpr std::size_t max_backlog_bytes = std::size_t{1} << 20;

/// A server forgets a handshake that has been silent for as long, and its word of that may be lost.
constexpr Seconds stalled_attempt_time = 5;
/// The share of the timeout that one step of the clock can use up. The server has the rest to be
/// heard in.
constexpr double longest_step = 0.9;
/// A server that answers but never lets us in is left after this many times the timeout.
constexpr int join_timeouts = 4;

}  // namespace

Connection::Connection(ConnectionOptions options, std::optional<protocol::Hello> hello, Seconds now)
    : options_(std::move(options)),
      hello_(std::move(hello)),
      transport_(options_.connect(reachable(options_.server), 0)),
      last_receive_(now) {}

void Connection::receive(Seconds now) {
  if (ended_) return;
  // A clock that has been set, or a pause of our own, is no sign that the server has gone.
  clock_ +=
      std::clamp(now - std::exchange(last_receive_, now), 0.0, longest_step * options_.timeout);
  if (transport_->receive(clock_)) last_heard_ = clock_;
  keep_deadlines();
}

void Connection::keep_deadlines() {
  if (clock_ - last_heard_ > options_.timeout) {
    close({Reason::timed_out, "no answer from the server"});
  } else if (is_joining() && clock_ > join_timeouts * options_.timeout) {
    close({Reason::timed_out, "the server answers, but the handshake does not finish"});
  } else if (is_joining() &&
             clock_ - std::max(last_heard_, attempt_started_) > stalled_attempt_time) {
    start_over();
  } else if (link_ && link_->peer().backlog_bytes() > max_backlog_bytes) {
    close({Reason::too_slow, "the server has stopped acknowledging messages"});
  }
}

/// With a new transport, so that nothing of the last attempt can be taken for part of this one.
void Connection::start_over() {
  auto next = options_.connect(reachable(options_.server), clock_);
  if (link_) transport_->peer().close_now(Reason::timed_out);
  link_.reset();
  earlier_traffic_ += std::exchange(transport_, std::move(next))->traffic();
  attempt_started_ = clock_;
}

std::optional<Connection::Message> Connection::next_message() {
  using Kind = protocol::ClientTransport::Event::Kind;
  while (!ended_) {
    const auto event = transport_->next_event();
    if (!event) break;
    if (event->kind == Kind::connected) {
      link_.emplace(transport_->peer(), crypto::Role::initiator, options_.identity,
                    options_.server_key);
    } else if (event->kind == Kind::packet) {
      if (const auto message = open(event->channel, event->packet)) return message;
    } else if (event->reason == Reason::timed_out && is_joining()) {
      start_over();
      break;
    } else {
      close({event->reason});
    }
  }
  return std::nullopt;
}

std::optional<Connection::Message> Connection::open(protocol::Channel channel, ByteView packet) {
  using Kind = protocol::ReceiveResult::Kind;
  assert(link_);
  const protocol::ReceiveResult received = link_->receive(channel, packet, plain_);
  if (received.kind == Kind::message) {
    hello_.reset();
    return Message{channel, received.message};
  }
  if (received.kind == Kind::established && hello_) send(*hello_);
  if (received.kind == Kind::broken) close({Reason::bad_message, "the handshake failed"});
  if (received.kind == Kind::wrong_key) {
    close({Reason::wrong_server_key, "the server's key is " + crypto::to_hex(link_->remote_key())});
  }
  return std::nullopt;
}

void Connection::send(protocol::Channel channel, ByteView message) {
  if (established()) link_->send(channel, message);
}

void Connection::send(const protocol::ClientMessage& message) {
  send(protocol::Channel::control, protocol::encode_client_message(message));
}

void Connection::flush() {
  if (transport_) transport_->flush();
}

void Connection::close(protocol::Goodbye why) {
  if (ended_) return;
  // What is queued goes first, as disconnecting would discard it.
  transport_->flush();
  if (link_) transport_->peer().close_now(why.reason);
  link_.reset();
  earlier_traffic_ += std::exchange(transport_, nullptr)->traffic();
  ended_ = std::move(why);
}

protocol::Traffic Connection::traffic() const {
  protocol::Traffic total = earlier_traffic_;
  if (transport_) total += transport_->traffic();
  return total;
}

}  // namespace tallyho::client
