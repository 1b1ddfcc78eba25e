#include "client-stub/library/connection.hpp"

#include <utility>

#include "client-stub/library/enet_screen.hpp"

namespace tallyho::client {
namespace {

using protocol::Reason;

constexpr int max_datagrams_per_receive = 4096;
constexpr std::size_t max_waiting_bytes = std::size_t{4} << 20;
constexpr std::size_t max_backlog_bytes = std::size_t{1} << 20;

/// The address that a server prints, 0.0.0.0, means this machine. Its answers come from loopback.
ConnectionOptions aimed(ConnectionOptions options) {
  options.server = reachable(options.server);
  return options;
}

}  // namespace

Connection::Connection(ConnectionOptions options, Seconds now)
    : options_(aimed(std::move(options))),
      host_({.max_waiting_bytes = max_waiting_bytes},
            [this](Address from, ByteView datagram) { return filter(from, datagram); }),
      peer_(&host_.connect(options_.server, 0)),
      started_(now),
      last_heard_(now) {
  host_.flush();
}

bool Connection::filter(Address from, ByteView datagram) {
  if (from != options_.server) return false;
  heard_ = true;
  if (!protocol::is_connectionless(datagram)) return is_safe_for_enet(datagram);
  const auto reply = protocol::decode_connect_reply(datagram);
  if (reply && reply->connect_id == peer_->connectID) reply_ = reply;
  return false;
}

void Connection::receive(Seconds now) {
  if (ended_) return;
  host_.receive(max_datagrams_per_receive);
  if (std::exchange(heard_, false)) last_heard_ = now;
  if (const auto reply = std::exchange(reply_, std::nullopt)) follow(*reply);
  if (now - (established() ? last_heard_ : started_) > options_.timeout) {
    close({Reason::timed_out, "no answer from the server"});
  }
  if (link_ && link_->backlog_bytes() > max_backlog_bytes) {
    close({Reason::too_slow, "the server has stopped acknowledging messages"});
  }
}

void Connection::follow(const protocol::ConnectReply& reply) {
  if (peer_->state != ENET_PEER_STATE_CONNECTING) return;
  if (reply.kind == protocol::ConnectReply::Kind::refusal)
    return close({static_cast<Reason>(reply.value)});
  enet_peer_reset(peer_);
  peer_ = &host_.connect(options_.server, reply.value);
}

std::optional<Connection::Message> Connection::next_message() {
  while (!ended_) {
    const auto event = host_.next_event();
    if (!event) break;
    if (event->type == ENET_EVENT_TYPE_DISCONNECT) {
      close({protocol::reason_of_disconnect(event->code)});
    } else if (event->type == ENET_EVENT_TYPE_CONNECT) {
      link_ = std::make_unique<protocol::Link>(*peer_, crypto::Role::initiator, options_.identity,
                                               options_.server_key);
    } else if (const auto message = open(*event)) {
      return message;
    }
  }
  return std::nullopt;
}

std::optional<Connection::Message> Connection::open(const protocol::HostEvent& event) {
  using Kind = protocol::ReceiveResult::Kind;
  const protocol::ReceiveResult received = link_->receive(event.channel, event.bytes(), plain_);
  if (received.kind == Kind::message) return Message{event.channel, received.message};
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

void Connection::close(protocol::Goodbye why) {
  if (ended_) return;
  // What is queued goes first, as disconnecting would discard it.
  host_.flush();
  if (link_) link_->close_now(why.reason);
  link_.reset();
  enet_peer_reset(peer_);
  ended_ = std::move(why);
}

}  // namespace tallyho::client
