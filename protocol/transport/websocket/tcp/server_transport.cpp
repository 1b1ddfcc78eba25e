// A server's WebSocket transport. Each tick reads each socket once and writes it once, and neither
// can wait.
#include <cassert>
#include <list>
#include <utility>

#include "protocol/transport/websocket/peer.hpp"
#include "protocol/transport/websocket/tcp/tcp_web_socket.hpp"
#include "protocol/transport/websocket/websocket_transport.hpp"

namespace tallyho::protocol {
namespace {

/// Half of what the gateway allows, so that a flood on this port leaves the other some.
constexpr int upgrades_per_receive = 8;

class AcceptedPeer final : public WebSocketPeer {
 public:
  AcceptedPeer(std::unique_ptr<TcpWebSocket> socket, Address from, std::function<void()> on_destroy)
      : WebSocketPeer(std::move(socket), from, 0), on_destroy_(std::move(on_destroy)) {}
  ~AcceptedPeer() override { on_destroy_(); }

 private:
  std::function<void()> on_destroy_;
};

class WebSocketServer final : public ServerTransport {
 public:
  WebSocketServer(UpgradeQueue& upgrades, Seconds stall_time, Handler& handler)
      : upgrades_(upgrades), stall_time_(stall_time), handler_(handler) {}

  void receive(Seconds now) override {
    connections_.remove_if([](const Connection& gone) { return gone.peer == nullptr; });
    for (int count = 0; count < upgrades_per_receive; ++count) {
      auto upgrade = upgrades_.try_pop();
      if (!upgrade) break;
      admit(std::move(*upgrade));
    }
    for (Connection& connection : connections_) {
      if (connection.peer == nullptr) continue;
      if (const auto end = read(connection, now)) {
        connection.peer->close_now(*end);
        handler_.on_disconnect(connection.id, *end);
      }
    }
  }

  void flush() override {
    for (const Connection& connection : connections_) {
      if (connection.peer != nullptr) connection.peer->flush();
    }
  }

  Traffic traffic() const override {
    Traffic total = earlier_traffic_;
    for (const Connection& connection : connections_) {
      if (connection.peer != nullptr) total += connection.peer->socket().traffic();
    }
    return total;
  }

 private:
  struct Connection {
    AcceptedPeer* peer = nullptr;  ///< the handler owns it; null once it has gone
    const WebSocketFraming* framing = nullptr;
    ConnectionId id = 0;
    std::uint64_t frames_counted = 0;
  };

  void admit(UpgradeQueue::Upgrade upgrade) {
    auto socket = std::make_unique<TcpWebSocket>(std::move(upgrade.socket), upgrade.first_bytes);
    const Handler::Admission admission = handler_.on_request(upgrade.from);
    if (admission != Handler::Admission::accept) {
      const bool later = admission == Handler::Admission::retry_later;
      if (later) handler_.on_rejected(Rejection::over_rate);
      socket->close(later ? close_code::try_again_later
                          : close_code_of(Reason::too_many_connections));
      return socket->flush();
    }
    Connection& connection = connections_.emplace_back(Connection{.framing = &socket->framing()});
    auto peer =
        std::make_unique<AcceptedPeer>(std::move(socket), upgrade.from, [this, &connection] {
          earlier_traffic_ += std::exchange(connection.peer, nullptr)->socket().traffic();
        });
    connection.peer = peer.get();
    connection.id = handler_.on_open(std::move(peer));
  }

  /// Returns why the connection is over, if it is. A stream cannot skip what a datagram socket
  /// would drop, so each fault ends it.
  std::optional<Reason> read(Connection& connection, Seconds now) {
    AcceptedPeer& peer = *connection.peer;
    peer.receive(now);
    const bool heard = connection.frames_counted < connection.framing->frames_read();
    for (; connection.frames_counted < connection.framing->frames_read();
         ++connection.frames_counted) {
      if (!handler_.on_activity(connection.id)) return reject(Rejection::over_rate);
    }
    while (const auto message = peer.next_message()) {
      using Kind = WebSocketPeer::Message::Kind;
      if (message->kind == Kind::junk) return reject(Rejection::junk);
      if (message->kind == Kind::packet)
        handler_.on_packet(connection.id, message->channel, message->packet);
      assert(connection.peer != nullptr && "a packet never makes the handler destroy its peer");
    }
    if (const auto fault = connection.framing->fault()) return reject(*fault);
    if (const auto code = peer.socket().closed()) {
      // A client has no other reason to give, so none that it claims is believed.
      const bool broke = code == close_code::abnormal || code == close_code_of(Reason::timed_out);
      return broke ? Reason::timed_out : Reason::left;
    }
    if (heard && peer.ping_wait() > stall_time_) return Reason::too_slow;
    return std::nullopt;
  }

  Reason reject(Rejection why) {
    handler_.on_rejected(why);
    return why == Rejection::over_rate ? Reason::flooding : Reason::bad_message;
  }

  UpgradeQueue& upgrades_;
  Seconds stall_time_;
  Handler& handler_;
  std::list<Connection> connections_;
  Traffic earlier_traffic_;  ///< of peers that have gone
};

}  // namespace

void UpgradeQueue::push(Upgrade upgrade) {
  const std::lock_guard lock(mutex_);
  if (upgrades_.size() == capacity) upgrades_.pop_front();
  upgrades_.push_back(std::move(upgrade));
}

std::optional<UpgradeQueue::Upgrade> UpgradeQueue::try_pop() {
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || upgrades_.empty()) return std::nullopt;
  Upgrade oldest = std::move(upgrades_.front());
  upgrades_.pop_front();
  return oldest;
}

std::unique_ptr<ServerTransport> accept_websockets(UpgradeQueue& upgrades, Seconds stall_time,
                                                   ServerTransport::Handler& handler) {
  return std::make_unique<WebSocketServer>(upgrades, stall_time, handler);
}

}  // namespace tallyho::protocol
