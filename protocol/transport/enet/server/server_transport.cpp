// A server's ENet transport: one host for each local address that clients use, which keeps no state
// for a sender until that has proved its address.
#include <cassert>
#include <list>
#include <utility>

#include "protocol/transport/enet/connect_reply.hpp"
#include "protocol/transport/enet/enet_transport.hpp"
#include "protocol/transport/enet/framing.hpp"
#include "protocol/transport/enet/peer.hpp"
#include "protocol/transport/enet/server/receive_batch.hpp"
#include "protocol/transport/enet/server/send_batch.hpp"
#include "protocol/transport/enet/server/socket.hpp"
#include "shared/util/error.hpp"
#include "shared/util/overloaded.hpp"

namespace tallyho::protocol {
namespace {

/// Read from one socket in one `receive`, on top of four for each peer.
constexpr int datagrams_per_receive = 4096;
constexpr std::size_t waiting_bytes_per_peer = std::size_t{256} << 10;
/// Of a server on 0.0.0.0: how many of the machine's addresses may be in use at once.
constexpr std::size_t max_local_addresses = 16;

/// Its state packets go by a batch where that is cheaper.
class ServerPeer final : public EnetPeer {
 public:
  /// `on_destroy` hears that the ENet peer is free for another connection.
  ServerPeer(Host& host, ENetPeer& peer, SendBatch& batch, std::function<void()> on_destroy)
      : EnetPeer(host, peer), batch_(batch), on_destroy_(std::move(on_destroy)) {}
  ~ServerPeer() override { on_destroy_(); }

  std::span<std::uint8_t> add_packet(Channel channel, std::size_t bytes) override {
    const bool reliable = channel != Channel::state;
    // After a reliable packet ENet is about to send a datagram anyway, and sharing it is cheapest.
    const bool shares_datagram = std::exchange(sent_reliably_, reliable);
    if (reliable || shares_datagram || enet_peer().state != ENET_PEER_STATE_CONNECTED)
      return EnetPeer::add_packet(channel, bytes);
    return batch_.add(enet_peer(), bytes);
  }

 private:
  SendBatch& batch_;
  bool sent_reliably_ = false;  ///< since the last state packet
  std::function<void()> on_destroy_;
};

/// The port at one local address.
class ServerHost {
 public:
  ServerHost(UniqueHost host, std::optional<int> wildcard, const Cookies& cookies,
             ServerTransport::Handler& handler, Seconds now)
      : cookies_(cookies),
        handler_(handler),
        host_(
            std::move(host), waiting_bytes_per_peer,
            [this](Address from, ByteView datagram) { return filter(from, datagram); }, now),
        inputs_(host_, wildcard),
        connections_(host_.peers().size()) {}

  void receive(Seconds now) {
    const int most = datagrams_per_receive + 4 * static_cast<int>(connections_.size());
    // First, as the other socket may have the disconnection that followed them.
    for (int count = 0; count < most; count += ReceiveBatch::batch_size) {
      const auto datagrams = inputs_.receive();
      for (const auto& [from, bytes] : datagrams) take_state(from, bytes);
      if (datagrams.size() < ReceiveBatch::batch_size) break;
    }
    host_.receive(now, most);
    while (const auto event = host_.next_event()) handle(*event);
  }

  void flush() {
    batch_.flush();
    host_.flush();
  }

  /// For a datagram that came by another socket, which ENet cannot be shown. It is answered if that
  /// takes no state; a connect that is due a connection will be sent again.
  void answer_statelessly(Address from, ByteView datagram) {
    if (is_connectionless(datagram)) return answer_connectionless(from, datagram);
    const auto kind = inspect_datagram(from, datagram, {});
    if (const auto* connect = std::get_if<ConnectDatagram>(&kind)) check_cookie(from, *connect);
  }

  bool idle() const { return std::ranges::none_of(connections_, &Connection::peer); }
  const Host& host() const { return host_; }

 private:
  struct Connection {
    EnetPeer* peer = nullptr;  ///< the handler owns it; null once it has gone
    ConnectionId id = 0;
  };

  bool filter(Address from, ByteView datagram) {
    if (is_connectionless(datagram)) {
      answer_connectionless(from, datagram);
      return false;
    }
    return std::visit(
        Overloaded{[&](Rejection why) { return reject(why); },
                   [&](const ConnectDatagram& connect) { return filter_connect(from, connect); },
                   [&](const PeerDatagram& known) { return filter_known(known); }},
        inspect_datagram(from, datagram, host_.peers()));
  }

  void take_state(Address from, ByteView datagram) {
    const auto kind = inspect_datagram(from, datagram, host_.peers());
    if (const auto* known = std::get_if<PeerDatagram>(&kind)) {
      filter_known(*known);
    } else {
      const auto* fault = std::get_if<Rejection>(&kind);
      reject(fault != nullptr ? *fault : Rejection::junk);
    }
  }

  void answer_connectionless(Address from, ByteView datagram) {
    handler_.on_connectionless(from, datagram,
                               [this, &from](ByteView reply) { host_.send_raw(from, reply); });
  }

  bool filter_known(const PeerDatagram& datagram) {
    const Connection& connection = connections_[datagram.peer];
    assert(connection.peer != nullptr);
    if (!handler_.on_activity(connection.id)) return reject(Rejection::over_rate);
    ENetPeer& peer = host_.peers()[datagram.peer];
    if (!datagram.lone_state || peer.state != ENET_PEER_STATE_CONNECTED) return true;
    note_bypassed(peer, *datagram.lone_state);
    handler_.on_packet(connection.id, Channel::state, datagram.lone_state->packet);
    return false;
  }

  bool filter_connect(Address from, const ConnectDatagram& connect) {
    using Admission = ServerTransport::Handler::Admission;
    if (!check_cookie(from, connect)) return false;
    for (const ENetPeer& peer : host_.peers()) {
      if (peer.state == ENET_PEER_STATE_DISCONNECTED || peer.connectID != connect.connect_id ||
          address_of(peer.address) != from)
        continue;
      // A resend. ENet is resending its answer already.
      handler_.on_activity(connections_[peer.incomingPeerID].id);
      return false;
    }
    const Admission admission = handler_.on_request(from);
    if (admission == Admission::retry_later) return reject(Rejection::over_rate);
    if (admission == Admission::too_many_connections) {
      return reply_to(from, connect, ConnectReply::Kind::refusal,
                      index_of(Reason::too_many_connections));
    }
    open(from);
    return true;
  }

  /// Sends a cookie to one who has none.
  bool check_cookie(Address from, const ConnectDatagram& connect) {
    return cookies_.accepts(connect.cookie, from, host_.now()) ||
           reply_to(from, connect, ConnectReply::Kind::cookie, cookies_.issue(from, host_.now()));
  }

  /// Wraps the peer that ENet is about to give the connect: its first free one.
  void open(Address from) {
    const auto free =
        std::ranges::find(host_.peers(), ENET_PEER_STATE_DISCONNECTED, &ENetPeer::state);
    assert(free != host_.peers().end());
    Connection& connection = connections_[free->incomingPeerID];
    // ENet drops a peer with no event if it ends before its connect is through.
    if (connection.peer != nullptr) handler_.on_disconnect(connection.id, Reason::left);
    assert(connection.peer == nullptr);
    free->address = to_enet(from);  // ENet sets it only after the handler has asked
    auto peer =
        std::make_unique<ServerPeer>(host_, *free, batch_, [&connection] { connection = {}; });
    connection.peer = peer.get();
    connection.id = handler_.on_open(std::move(peer));
  }

  void handle(const HostEvent& event) {
    const Connection& connection = connections_[event.peer->incomingPeerID];
    if (connection.peer == nullptr) return;
    if (event.type == ENET_EVENT_TYPE_CONNECT) {
      connection.peer->configure();
    } else if (event.type == ENET_EVENT_TYPE_DISCONNECT) {
      // A client has no other reason to give, so none that it claims is believed.
      handler_.on_disconnect(connection.id, event.code == 0 ? Reason::timed_out : Reason::left);
    } else {
      handler_.on_packet(connection.id, event.channel, event.bytes());
    }
  }

  // These two return false, for a filter to return.
  bool reply_to(Address to, const ConnectDatagram& connect, ConnectReply::Kind kind,
                std::size_t value) {
    host_.send_raw(
        to, encode_connect_reply({kind, connect.connect_id, static_cast<std::uint32_t>(value)}));
    return false;
  }

  bool reject(Rejection why) {
    handler_.on_rejected(why);
    return false;
  }

  const Cookies& cookies_;
  ServerTransport::Handler& handler_;
  Host host_;
  ReceiveBatch inputs_;
  SendBatch batch_{host_};
  std::vector<Connection> connections_;  ///< by ENet's peer number
};

class EnetServer final : public UdpTransport {
 public:
  EnetServer(Address bind, std::size_t max_peers, const Cookies& cookies, Handler& handler)
      : max_peers_(max_peers), cookies_(cookies), handler_(handler) {
    if (bind.ip == any_ip) {
      wildcard_.emplace(bind.port);
    } else {
      add_host(bind, 0);
    }
  }

  void receive(Seconds now) override {
    if (wildcard_) read_wildcard(now);
    for (ServerHost& host : hosts_) host.receive(now);
  }

  void flush() override {
    for (ServerHost& host : hosts_) host.flush();
  }

  Address address() const override {
    return wildcard_ ? wildcard_->address() : hosts_.front().host().address();
  }

  Traffic traffic() const override {
    Traffic total = other_traffic_;
    for (const ServerHost& host : hosts_) total += host.host().traffic();
    return total;
  }

  int receive_buffer_bytes() const override {
    return receive_buffer_bytes_of(wildcard_ ? wildcard_->descriptor()
                                             : hosts_.front().host().descriptor());
  }

 private:
  ServerHost& add_host(Address bind, Seconds now) {
    const auto wildcard = wildcard_ ? std::optional(wildcard_->descriptor()) : std::nullopt;
    return hosts_.emplace_back(open_server_host(bind, max_peers_, wildcard), wildcard, cookies_,
                               handler_, now);
  }

  /// Only the first datagrams to an address come here. The host that is then bound to it gets the
  /// rest.
  void read_wildcard(Seconds now) {
    new_hosts_left_ = 2;
    for (int count = 0; count < datagrams_per_receive; ++count) {
      const auto datagram = wildcard_->receive();
      if (!datagram) return;
      other_traffic_ += {.bytes_received = datagram->bytes.size(), .datagrams_received = 1};
      const auto kind = inspect_datagram(datagram->from, datagram->bytes, {});
      const auto* fault = std::get_if<Rejection>(&kind);
      if (fault != nullptr && !is_connectionless(datagram->bytes)) {
        handler_.on_rejected(*fault);
      } else if (ServerHost* host = host_at(datagram->to, now)) {
        host->answer_statelessly(datagram->from, datagram->bytes);
      } else {
        handler_.on_rejected(Rejection::over_rate);
      }
    }
  }

  /// Null when there is none, and none can be made just now.
  ServerHost* host_at(IpAddress ip, Seconds now) {
    for (ServerHost& host : hosts_) {
      if (host.host().address().ip == ip) return &host;
    }
    if (new_hosts_left_ == 0) return nullptr;
    --new_hosts_left_;
    if (hosts_.size() == max_local_addresses) {
      const auto idle = std::ranges::find_if(hosts_, &ServerHost::idle);
      if (idle == hosts_.end()) return nullptr;
      other_traffic_ += idle->host().traffic();
      hosts_.erase(idle);
    }
    try {
      return &add_host({ip, address().port}, now);
    } catch (const EnvironmentError&) {
      return nullptr;  // the address has gone, or there is no descriptor to spare
    }
  }

  std::size_t max_peers_;
  const Cookies& cookies_;
  Handler& handler_;
  std::optional<WildcardSocket> wildcard_;
  std::list<ServerHost> hosts_;
  int new_hosts_left_ = 0;  ///< in this `receive`, as each takes a while to make
  Traffic other_traffic_;   ///< of the wildcard socket, and of hosts that have gone
};

}  // namespace

std::unique_ptr<UdpTransport> listen_enet(Address bind, std::size_t max_peers,
                                          const Cookies& cookies,
                                          ServerTransport::Handler& handler) {
  return std::make_unique<EnetServer>(bind, max_peers, cookies, handler);
}

}  // namespace tallyho::protocol
