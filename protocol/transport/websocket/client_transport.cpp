#include "protocol/transport/websocket/client_transport.hpp"

#include <utility>

#include "protocol/transport/websocket/peer.hpp"

namespace tallyho::protocol {
namespace {

/// A browser counts bytes as unsent until it has heard from its network process, a frame or so on.
constexpr std::size_t max_unsent_input_bytes = 4096;

/// A socket that breaks is silence, as a broken path is over UDP, so the same timers open another.
class WebSocketClient final : public ClientTransport {
 public:
  explicit WebSocketClient(std::unique_ptr<WebSocket> socket)
      : peer_(std::move(socket), {}, max_unsent_input_bytes) {}

  bool receive(Seconds now) override {
    const std::uint64_t before = traffic().bytes_received;
    peer_.receive(now);
    return traffic().bytes_received != before;
  }

  std::optional<Event> next_event() override {
    using Kind = WebSocketPeer::Message::Kind;
    if (!peer_.socket().has_opened()) return std::nullopt;
    if (!std::exchange(told_connected_, true)) return Event{Event::Kind::connected};
    // Junk is skipped, as it may be something that a later server sends.
    while (const auto message = peer_.next_message()) {
      if (message->kind == Kind::packet)
        return Event{Event::Kind::packet, message->channel, message->packet};
    }
    const auto code = peer_.socket().closed();
    const auto reason = code ? reason_of_close(*code) : std::nullopt;
    if (!reason || std::exchange(told_disconnected_, true)) return std::nullopt;
    return Event{.kind = Event::Kind::disconnected, .reason = *reason};
  }

  void flush() override { peer_.flush(); }
  Peer& peer() override { return peer_; }
  Traffic traffic() const override { return peer_.socket().traffic(); }

 private:
  WebSocketPeer peer_;
  bool told_connected_ = false;
  bool told_disconnected_ = false;
};

}  // namespace

std::unique_ptr<ClientTransport> client_transport_over(std::unique_ptr<WebSocket> socket) {
  return std::make_unique<WebSocketClient>(std::move(socket));
}

}  // namespace tallyho::protocol
