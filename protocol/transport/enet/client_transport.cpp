// A client's ENet transport: it connects, follows the server's cookie, and hears only that server.
#include <utility>

#include "protocol/transport/enet/connect_reply.hpp"
#include "protocol/transport/enet/enet_transport.hpp"
#include "protocol/transport/enet/framing.hpp"
#include "protocol/transport/enet/peer.hpp"

namespace tallyho::protocol {
namespace {

class EnetClient final : public ClientTransport {
 public:
  EnetClient(UniqueHost host, Address server, Seconds now)
      : server_(server),
        host_(
            std::move(host), max_waiting_bytes,
            [this](Address from, ByteView datagram) { return filter(from, datagram); }, now) {
    connect(0);
    host_.flush();
  }

  bool receive(Seconds now) override {
    host_.receive(now, max_datagrams_per_receive);
    return std::exchange(heard_, false);
  }

  std::optional<Event> next_event() override {
    using Kind = Event::Kind;
    if (const auto reply = std::exchange(reply_, std::nullopt); reply && is_connecting()) {
      if (reply->kind == ConnectReply::Kind::refusal)
        return Event{.kind = Kind::disconnected, .reason = static_cast<Reason>(reply->value)};
      connect(reply->value);
    }
    event_ = host_.next_event();
    if (!event_) return std::nullopt;
    if (event_->type == ENET_EVENT_TYPE_RECEIVE)
      return Event{Kind::packet, event_->channel, event_->bytes()};
    if (event_->type == ENET_EVENT_TYPE_DISCONNECT)
      return Event{.kind = Kind::disconnected, .reason = reason_of_disconnect(event_->code)};
    peer_->configure();
    return Event{Kind::connected};
  }

  void flush() override { host_.flush(); }
  Peer& peer() override { return *peer_; }
  Traffic traffic() const override { return host_.traffic(); }

 private:
  static constexpr int max_datagrams_per_receive = 4096;
  static constexpr std::size_t max_waiting_bytes = std::size_t{4} << 20;

  void connect(std::uint32_t cookie) {
    peer_.reset();
    peer_.emplace(host_, host_.connect(server_, cookie));
  }

  bool is_connecting() { return host_.peers().front().state == ENET_PEER_STATE_CONNECTING; }

  bool filter(Address from, ByteView datagram) {
    if (from != server_) return false;
    heard_ = true;
    if (!is_connectionless(datagram)) return is_safe_for_enet(datagram);
    const auto reply = decode_connect_reply(datagram);
    if (reply && reply->connect_id == host_.peers().front().connectID) reply_ = reply;
    return false;
  }

  Address server_;
  Host host_;
  std::optional<EnetPeer> peer_;
  std::optional<ConnectReply> reply_;
  std::optional<HostEvent> event_;  ///< which holds the last packet
  bool heard_ = false;
};

}  // namespace

Connector enet_connector(Address server) {
  return [server = reachable(server)](Seconds now) -> Result<UniqueClientTransport> {
    Result<UniqueHost> host = open_host(1);
    if (!host) return Failure(host.error());
    return std::make_unique<EnetClient>(std::move(*host), server, now);
  };
}

Result<Connector> connector_for(std::string_view address) {
  return resolve_address(address).map(enet_connector);
}

}  // namespace tallyho::protocol
