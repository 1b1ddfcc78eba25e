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
/// A spare path that has been silent or refused for this long gives way to another, as the address
/// may have changed once more.
constexpr Seconds spare_lifetime = 2;

}  // namespace

Result<Connection> Connection::open(ConnectionOptions options, std::optional<protocol::Hello> hello,
                                    Seconds now) {
  assert(options.server);
  Connection connection(std::move(options), std::move(hello), now);
  auto path = connection.open_path();
  if (!path) return Failure(path.error());
  connection.path_ = std::move(*path);
  return connection;
}

Connection::Connection(ConnectionOptions options, std::optional<protocol::Hello> hello, Seconds now)
    : options_(std::move(options)),
      hello_(std::move(hello)),
      awaits_answer_(hello_.has_value()),
      last_receive_(now) {}

void Connection::receive(Seconds now) {
  if (ended_) return;
  // A clock that has been set, or a pause of our own, is no sign that the server has gone.
  clock_ +=
      std::clamp(now - std::exchange(last_receive_, now), 0.0, longest_step * options_.timeout);
  heard_ = path_->transport->receive(clock_);
  if (heard_) last_heard_ = path_->heard_at = clock_;
  keep_deadlines();
}

void Connection::keep_deadlines() {
  if (clock_ - last_heard_ > options_.timeout) {
    close({Reason::timed_out, "no answer from the server"});
  } else if (is_joining() && clock_ - joining_since_ > join_timeouts * options_.timeout) {
    close({Reason::timed_out, "the server answers, but the handshake does not finish"});
  } else if (is_joining() && clock_ - path_->heard_at > stalled_attempt_time) {
    start_over();
  } else if (path_->link && path_->link->peer().backlog_bytes() > max_backlog_bytes) {
    close({Reason::too_slow, "the server has stopped acknowledging messages"});
  }
}

Result<std::unique_ptr<Connection::Path>> Connection::open_path() const {
  auto transport = options_.server(clock_);
  if (!transport) return Failure(transport.error());
  auto path = std::make_unique<Path>();
  path->transport = std::move(*transport);
  path->heard_at = clock_;
  return path;
}

void Connection::drop(std::unique_ptr<Path>& path, Reason reason) {
  if (!path) return;
  if (path->link) path->transport->peer().close_now(reason);
  earlier_traffic_ += std::exchange(path, nullptr)->transport->traffic();
}

/// On a new path, so that nothing of the last attempt can be taken for part of this one.
void Connection::start_over() {
  auto next = open_path();
  if (!next) return close({Reason::timed_out, next.error().message});
  drop(path_, Reason::timed_out);
  path_ = std::move(*next);
}

void Connection::start_link(Path& path) const {
  path.link.emplace(path.transport->peer(), crypto::Role::initiator, options_.identity,
                    options_.server_key);
}

std::optional<Connection::Message> Connection::next_message() {
  using Kind = protocol::ClientTransport::Event::Kind;
  while (!ended_) {
    const auto event = path_->transport->next_event();
    if (!event) break;
    if (event->kind == Kind::connected) {
      start_link(*path_);
    } else if (event->kind == Kind::packet) {
      if (const auto message = take_packet(event->channel, event->packet)) return message;
    } else if (event->reason == Reason::timed_out && is_joining()) {
      start_over();
      break;
    } else {
      close({event->reason});
    }
  }
  return std::nullopt;
}

std::optional<Connection::Message> Connection::take_packet(protocol::Channel channel,
                                                           ByteView packet) {
  using Kind = protocol::ReceiveResult::Kind;
  assert(path_->link);
  protocol::Link& link = *path_->link;
  const protocol::ReceiveResult received = link.receive(channel, packet, plain_);
  if (received.kind == Kind::message) {
    // No other server is ever told the password or the token in this one's name.
    if (std::exchange(awaits_answer_, false)) options_.server_key = link.remote_key();
    return Message{channel, received.message};
  }
  if (received.kind == Kind::established && hello_) send(*hello_);
  if (received.kind == Kind::broken) close({Reason::bad_message, "the handshake failed"});
  if (received.kind == Kind::wrong_key) {
    close({Reason::wrong_server_key, "the server's key is " + crypto::to_hex(link.remote_key())});
  }
  return std::nullopt;
}

bool Connection::renew_unless(bool works, Seconds patience) {
  if (ended_) return false;
  if (works || is_joining()) last_worked_ = clock_;
  if (clock_ - last_worked_ <= patience) {
    drop(spare_, Reason::left);
    return false;
  }
  if (spare_ && clock_ - spare_->heard_at > spare_lifetime) drop(spare_, Reason::left);
  if (!spare_ && clock_ >= next_spare_at_) {
    next_spare_at_ = clock_ + spare_lifetime;
    if (auto path = open_path()) spare_ = std::move(*path);
  }
  if (!spare_ || !run_spare()) return false;

  // Without a word, so that the server still has the old session when the hello comes.
  earlier_traffic_ += std::exchange(path_, std::move(spare_))->transport->traffic();
  last_heard_ = joining_since_ = clock_;
  awaits_answer_ = hello_.has_value();
  if (hello_) send(*hello_);
  return true;
}

/// Returns whether its handshake is through.
bool Connection::run_spare() {
  using Event = protocol::ClientTransport::Event;
  using Kind = protocol::ReceiveResult::Kind;
  if (spare_->transport->receive(clock_)) spare_->heard_at = clock_;
  while (const auto event = spare_->transport->next_event()) {
    if (event->kind == Event::Kind::connected) {
      start_link(*spare_);
      continue;
    }
    const Kind kind = event->kind == Event::Kind::packet
                          ? spare_->link->receive(event->channel, event->packet, plain_).kind
                          : Kind::broken;
    if (kind == Kind::established) return true;
    if (kind == Kind::broken || kind == Kind::wrong_key) {
      drop(spare_, Reason::left);
      break;
    }
  }
  return false;
}

void Connection::prefer(protocol::Choice choice) {
  if (!hello_) return;
  hello_->team = choice.team;
  hello_->player_class = choice.player_class;
  hello_->class_name.clear();
}

void Connection::send(protocol::Channel channel, ByteView message) {
  if (established()) path_->link->send(channel, message);
}

void Connection::send(const protocol::ClientMessage& message) {
  send(protocol::Channel::control, protocol::encode_client_message(message));
}

void Connection::flush() {
  if (path_) path_->transport->flush();
  if (spare_) spare_->transport->flush();
}

void Connection::close(protocol::Goodbye why) {
  if (!path_) return;
  // What is queued goes first, as disconnecting would discard it.
  path_->transport->flush();
  drop(path_, why.reason);
  drop(spare_, Reason::left);
  ended_ = std::move(why);
}

void Connection::prefetch() const {
  if (path_ && path_->link) path_->link->prefetch();
}

int Connection::round_trip_ms() const {
  return path_ && path_->link ? path_->link->peer().round_trip().mean_ms : 0;
}

protocol::Traffic Connection::traffic() const {
  protocol::Traffic total = earlier_traffic_;
  if (path_) total += path_->transport->traffic();
  return total;
}

}  // namespace tallyho::client
