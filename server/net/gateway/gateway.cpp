#include "server/net/gateway/gateway.hpp"

#include <algorithm>
#include <utility>

#include "protocol/codec/messages.hpp"
#include "protocol/transport/enet/connect_reply.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::net {
namespace {

using protocol::Channel;
using protocol::ConnectReply;
using protocol::Reason;

/// ENet's 256 KiB loses inputs once a few hundred clients send in the same tick.
constexpr int socket_buffer_bytes = 4 << 20;
constexpr std::size_t connect_rate_buckets = 4096;

protocol::HostOptions host_options(const NetSettings& settings) {
  return {.bind = {resolve_ip(settings.bind), static_cast<std::uint16_t>(settings.port)},
          .peers = settings.max_players + limits::spare_connections,
          .max_waiting_bytes = limits::waiting_bytes_per_connection,
          .socket_buffer_bytes = socket_buffer_bytes};
}

}  // namespace

Gateway::Gateway(const NetSettings& settings, crypto::KeyPair key, Handler& handler,
                 NetStats& stats)
    : settings_(settings),
      key_(std::move(key)),
      handler_(handler),
      stats_(stats),
      host_(host_options(settings),
            [this](Address from, ByteView datagram) { return filter(from, datagram); }),
      connections_(host_.peers().size()),
      connect_rates_(connect_rate_buckets) {}

void Gateway::receive(Seconds now) {
  now_ = now;
  connects_left_ = limits::connects_per_tick;
  host_.receive(limits::datagrams_per_tick + 4 * static_cast<int>(capacity()));
  while (const auto event = host_.next_event()) handle(*event);
  stats_.rejected[index_of(Rejection::oversized)] += host_.take_oversized();
  for (ConnectionId id = 0; id < capacity(); ++id) enforce_limits(id);
}

void Gateway::flush() {
  batch_.flush();
  host_.flush();
}

bool Gateway::filter(Address from, ByteView datagram) {
  if (protocol::is_connectionless(datagram)) {
    if (!handler_.on_connectionless(from, datagram)) stats_.reject(Rejection::junk);
    return false;
  }
  return std::visit(
      Overloaded{[&](Rejection why) { return reject(why); },
                 [&](const ConnectDatagram& connect) { return filter_connect(from, connect); },
                 [&](const PeerDatagram& known) { return filter_known(known); }},
      inspect_datagram(from, datagram, host_.peers()));
}

bool Gateway::filter_known(const PeerDatagram& datagram) {
  Connection& connection = connections_[datagram.peer];
  const bool accepted = connection.state == State::accepted;
  if (accepted) connection.deadline = now_ + settings_.timeout_ms / 1000.0;
  if (!connection.datagrams.allow(now_, limits::datagrams_per_connection))
    return reject(Rejection::over_rate);
  if (!accepted || !datagram.lone_state) return true;
  handle_packet(datagram.peer, Channel::state, *datagram.lone_state);
  return false;
}

bool Gateway::filter_connect(Address from, const ConnectDatagram& connect) {
  const auto turn_back = [&](ConnectReply::Kind kind, std::uint32_t value) {
    host_.send_raw(from, protocol::encode_connect_reply({kind, connect.connect_id, value}));
    return false;
  };
  if (!cookies_.accepts(connect.cookie, from, now_)) {
    return turn_back(ConnectReply::Kind::cookie, cookies_.issue(from, now_));
  }
  // ENet sends a connect again when it has no answer, so one that is dropped here only waits.
  const bool exempt = is_exempt(settings_, from.ip);
  RateLimit& rate = connect_rates_[cookies_.hash(from.ip) % connect_rates_.size()];
  if ((!exempt && !rate.allow(now_, limits::connects_per_address)) || connects_left_ == 0) {
    return reject(Rejection::over_rate);
  }
  --connects_left_;

  int from_same_ip = 0;
  for (const ENetPeer& peer : host_.peers()) {
    const Address address = protocol::address_of(peer.address);
    if (peer.state == ENET_PEER_STATE_DISCONNECTED || address.ip != from.ip) continue;
    if (address == from && peer.connectID == connect.connect_id) return false;  // a resend
    ++from_same_ip;
  }
  if (!exempt && from_same_ip >= settings_.max_per_address) {
    ++stats_.goodbyes[index_of(Reason::too_many_connections)];
    return turn_back(ConnectReply::Kind::refusal,
                     static_cast<std::uint32_t>(Reason::too_many_connections));
  }
  connections_[make_room()] = {.opened = now_, .deadline = now_ + limits::handshake_time};
  return true;
}

/// The peer that ENet will give the next connect: the first free one, freed by force if need be.
ConnectionId Gateway::make_room() {
  const std::span<ENetPeer> peers = host_.peers();
  std::optional<ConnectionId> oldest;
  for (ConnectionId id = 0; id < capacity(); ++id) {
    if (peers[id].state == ENET_PEER_STATE_DISCONNECTED) return id;
    const Connection& connection = connections_[id];
    if (connection.state == State::accepted) continue;
    if (!oldest || connection.opened < connections_[*oldest].opened) oldest = id;
  }
  // There are more peers than players, so one of them is not accepted.
  connections_[oldest.value()].link.reset();
  enet_peer_reset(&peers[*oldest]);
  return *oldest;
}

bool Gateway::reject(Rejection why) {
  stats_.reject(why);
  return false;
}

void Gateway::handle(const protocol::HostEvent& event) {
  const ConnectionId id = event.peer->incomingPeerID;
  if (event.type == ENET_EVENT_TYPE_CONNECT) {
    connections_[id].link =
        std::make_unique<protocol::Link>(*event.peer, crypto::Role::responder, key_);
  } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
    // A client has no other reason to give, so none that it claims is believed.
    end(id, event.code == 0 ? Reason::timed_out : Reason::left);
  } else if (connections_[id].link && connections_[id].state != State::closing) {
    handle_packet(id, event.channel, event.bytes());
  }
}

void Gateway::handle_packet(ConnectionId id, Channel channel, ByteView packet) {
  using Kind = protocol::ReceiveResult::Kind;
  Connection& connection = connections_[id];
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
  handler_.on_message(id, channel, received.message);
}

void Gateway::enforce_limits(ConnectionId id) {
  Connection& connection = connections_[id];
  if (!connection.link) {
    // Left to itself, ENet would hold a half-open peer for 30 s.
    if (connection.state == State::closing || now_ <= connection.deadline) return;
    connection.state = State::closing;
    return enet_peer_reset(&host_.peers()[id]);
  }
  const bool too_slow = connection.link->backlog_bytes() > limits::backlog_bytes_per_connection;
  if (!too_slow && now_ <= connection.deadline) return;
  const Reason reason = too_slow ? Reason::too_slow : Reason::timed_out;
  // Nothing reliable is getting through, so there is no use in waiting for a goodbye to.
  if (connection.state != State::closing) connection.link->close_now(reason);
  end(id, reason);
}

void Gateway::accept(ConnectionId id) {
  connections_[id].state = State::accepted;
  connections_[id].deadline = now_ + settings_.timeout_ms / 1000.0;
}

void Gateway::close(ConnectionId id, const protocol::Goodbye& goodbye) {
  Connection& connection = connections_[id];
  const State before = std::exchange(connection.state, State::closing);
  if (before == State::closing) return;
  if (connection.link->established()) {
    connection.link->send(Channel::control, protocol::encode_server_message(goodbye));
  }
  connection.link->close(goodbye.reason);
  connection.deadline = now_ + limits::goodbye_time;
  ++stats_.goodbyes[index_of(goodbye.reason)];
  if (before == State::accepted) handler_.on_closed(id, goodbye.reason);
}

void Gateway::close_all(const protocol::Goodbye& goodbye) {
  for (ConnectionId id = 0; id < capacity(); ++id) {
    if (connections_[id].link) close(id, goodbye);
  }
}

void Gateway::end(ConnectionId id, Reason reason) {
  const State before = std::exchange(connections_[id].state, State::closing);
  if (before != State::closing) ++stats_.goodbyes[index_of(reason)];
  if (before == State::accepted) handler_.on_closed(id, reason);
  connections_[id].link.reset();
}

bool Gateway::idle() const {
  return std::none_of(connections_.begin(), connections_.end(),
                      [](const Connection& connection) { return connection.link != nullptr; });
}

}  // namespace tallyho::net
