#include "server/net/gateway/gateway.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "shared/util/error.hpp"

namespace tallyho::net {
namespace {

using protocol::Channel;
using protocol::Reason;

constexpr std::size_t connect_rate_buckets = 4096;

std::size_t max_connections(const NetSettings& settings) {
  return settings.max_players + limits::spare_connections;
}

}  // namespace

Gateway::Gateway(const NetSettings& settings, crypto::KeyPair key, Callbacks& callbacks,
                 NetStats& stats)
    : settings_(settings),
      key_(std::move(key)),
      callbacks_(callbacks),
      stats_(stats),
      websockets_(protocol::accept_websockets(upgrades_, settings.timeout_ms / 1000.0, *this)),
      udp_(protocol::listen_enet(
          {or_throw(resolve_ip(settings.bind)), static_cast<std::uint16_t>(settings.port)},
          max_connections(settings), cookies_, *this)),
      connections_(max_connections(settings)),
      connect_rates_(connect_rate_buckets) {}

void Gateway::receive(Seconds now) {
  now_ = now;
  connects_left_ = limits::connects_per_tick;
  // These first, as they take only a part of the connects, and ENet sends a dropped one again.
  websockets_->receive(now);
  udp_->receive(now);
  for (ConnectionId id = 0; id < capacity(); ++id) {
    if (connections_[id]) enforce_limits(id);
  }
}

void Gateway::flush() {
  udp_->flush();
  websockets_->flush();
}

protocol::Traffic Gateway::traffic() const { return udp_->traffic() += websockets_->traffic(); }

Gateway::Admission Gateway::on_request(Address from) {
  const bool exempt = is_exempt(settings_, from.ip);
  const IpRange sender = sender_range(from.ip);
  RateLimit& rate = connect_rates_[cookies_.hash(sender.first) % connect_rates_.size()];
  if ((!exempt && !rate.allow(now_, limits::connects_per_address)) || connects_left_ == 0)
    return Admission::retry_later;
  --connects_left_;

  const auto has_same_ip = [&](const auto& other) {
    return other && sender.contains(other->address.ip);
  };
  if (!exempt && std::ranges::count_if(connections_, has_same_ip) >= settings_.max_per_address) {
    ++stats_.goodbyes[index_of(Reason::too_many_connections)];
    callbacks_.on_join_failed(from, Reason::too_many_connections);
    return Admission::too_many_connections;
  }
  make_room();
  return Admission::accept;
}

/// Frees an id, by force if need be: the oldest connection that is not accepted gives way.
void Gateway::make_room() {
  std::optional<ConnectionId> oldest;
  for (ConnectionId id = 0; id < capacity(); ++id) {
    if (!connections_[id]) return;
    if (connections_[id]->state == State::accepted) continue;
    if (!oldest || connections_[id]->opened < connections_[*oldest]->opened) oldest = id;
  }
  assert(oldest && "there are more connections than players");
  on_disconnect(*oldest, Reason::too_slow);
}

ConnectionId Gateway::on_open(std::unique_ptr<protocol::Peer> peer) {
  const auto free = std::ranges::find_if(connections_, std::logical_not());
  assert(free != connections_.end());
  auto link = std::make_unique<protocol::Link>(*peer, crypto::Role::responder, key_);
  const Address address = peer->address();
  *free = Connection{
      .peer = std::move(peer), .link = std::move(link), .address = address, .opened = now_};
  extend_deadline(**free);
  return free - connections_.begin();
}

bool Gateway::on_activity(ConnectionId id) {
  Connection& connection = *connections_[id];
  extend_deadline(connection);
  return connection.datagrams.allow(now_, limits::datagrams_per_connection);
}

void Gateway::extend_deadline(Connection& connection) const {
  if (connection.state == State::accepted) {
    connection.deadline = now_ + settings_.timeout_ms / 1000.0;
  } else if (connection.state == State::pending) {
    connection.deadline =
        std::min(now_ + limits::handshake_silence, connection.opened + limits::handshake_time);
  }
}

void Gateway::on_packet(ConnectionId id, Channel channel, ByteView packet) {
  using Kind = protocol::ReceiveResult::Kind;
  Connection& connection = *connections_[id];
  if (connection.state == State::closing) return;
  if (channel == Channel::state && !connection.inputs.allow(now_, limits::inputs_per_connection)) {
    return stats_.reject(Rejection::over_rate);
  }
  const protocol::ReceiveResult received = connection.link->receive(channel, packet, plain_);
  switch (received.kind) {
    case Kind::handshake:
    case Kind::established: return;
    case Kind::forged: return stats_.reject(Rejection::forged);
    case Kind::replayed: return stats_.reject(Rejection::replayed);
    case Kind::outdated: return close(id, {Reason::outdated});
    case Kind::wrong_key:
    case Kind::broken: return close(id, {Reason::bad_message});
    case Kind::message: break;
  }
  if (channel != Channel::state &&
      !connection.messages.allow(now_, limits::messages_per_connection)) {
    return close(id, {Reason::flooding, "too many messages"});
  }
  callbacks_.on_message(id, channel, received.message);
}

void Gateway::on_disconnect(ConnectionId id, Reason reason) {
  report_end(id, reason);
  connections_[id].reset();
}

void Gateway::on_connectionless(Address from, ByteView datagram, const protocol::Reply& reply) {
  if (!callbacks_.on_query(from, datagram, reply)) stats_.reject(Rejection::junk);
}

void Gateway::enforce_limits(ConnectionId id) {
  Connection& connection = *connections_[id];
  const bool too_slow = connection.peer->backlog_bytes() > limits::backlog_bytes_per_connection;
  if (!too_slow && now_ <= connection.deadline) return;
  const Reason reason = too_slow ? Reason::too_slow : Reason::timed_out;
  // Nothing reliable is getting through, so there is no use in waiting for a goodbye to.
  if (connection.state != State::closing) connection.peer->close_now(reason);
  on_disconnect(id, reason);
}

void Gateway::accept(ConnectionId id) {
  Connection& connection = *connections_[id];
  assert(connection.state == State::pending && connection.link->established());
  connection.state = State::accepted;
  extend_deadline(connection);
}

void Gateway::refuse(ConnectionId id, const protocol::Goodbye& goodbye) {
  Connection& connection = *connections_[id];
  assert(connection.state == State::pending);
  say_goodbye(connection, goodbye);
  connection.state = State::closing;
  ++stats_.goodbyes[index_of(goodbye.reason)];
}

void Gateway::close(ConnectionId id, const protocol::Goodbye& goodbye) {
  if (connections_[id]->state == State::closing) return;
  say_goodbye(*connections_[id], goodbye);
  report_end(id, goodbye.reason);
}

void Gateway::close_all(const protocol::Goodbye& goodbye) {
  for (ConnectionId id = 0; id < capacity(); ++id) {
    if (connections_[id]) close(id, goodbye);
  }
}

void Gateway::say_goodbye(Connection& connection, const protocol::Goodbye& goodbye) const {
  if (connection.link->established()) {
    connection.link->send(Channel::control, protocol::encode_server_message(goodbye));
  }
  connection.peer->close(goodbye.reason);
  connection.deadline = now_ + limits::goodbye_time;
}

/// Only the first time for each connection.
void Gateway::report_end(ConnectionId id, Reason reason) {
  const State before = std::exchange(connections_[id]->state, State::closing);
  if (before == State::closing) return;
  ++stats_.goodbyes[index_of(reason)];
  if (before == State::accepted) {
    callbacks_.on_closed(id, reason);
  } else {
    callbacks_.on_join_failed(connections_[id]->address, reason);
  }
}

bool Gateway::is_pending(ConnectionId id, const crypto::PublicKey& key) const {
  const std::optional<Connection>& connection = connections_[id];
  return connection && connection->state == State::pending && connection->link->established() &&
         connection->link->remote_key() == key;
}

bool Gateway::idle() const { return std::ranges::all_of(connections_, std::logical_not()); }

}  // namespace tallyho::net
