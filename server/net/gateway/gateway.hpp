// Who may connect. The gateway turns each transport's peers into encrypted connections, and
// enforces every limit that needs no knowledge of the game.
#pragma once

#include "protocol/codec/messages.hpp"
#include "protocol/transport/enet/enet_transport.hpp"
#include "protocol/transport/link.hpp"
#include "protocol/transport/websocket/websocket_transport.hpp"
#include "server/net/limits.hpp"
#include "server/net/net_settings.hpp"
#include "server/net/net_stats.hpp"

namespace tallyho::net {

using protocol::ConnectionId;

class Gateway : private protocol::ServerTransport::Handler {
 public:
  class Callbacks {
   public:
    virtual ~Callbacks() = default;

    /// `message` is authentic and 8-aligned.
    virtual void on_message(ConnectionId id, protocol::Channel channel, ByteView message) = 0;
    /// A connection that was accepted has ended, for whatever reason, and its id is void.
    virtual void on_closed(ConnectionId id, protocol::Reason reason) = 0;
    /// One that was neither accepted nor refused has ended.
    virtual void on_join_failed(Address from, protocol::Reason reason) = 0;
    /// A datagram that belongs to no connection. False when it means nothing.
    virtual bool on_query(Address from, ByteView datagram, const protocol::Reply& reply) = 0;
  };

  /// `settings` must outlive it. Throws EnvironmentError when the port cannot be had.
  Gateway(const NetSettings& settings, crypto::KeyPair key, Callbacks& callbacks, NetStats& stats);

  /// Hands over what has arrived, and ends the connections whose time is up.
  void receive(Seconds now);
  void flush();

  /// Until it is accepted, a connection has seconds to live and may give way to a newer one.
  void accept(ConnectionId id);
  /// Says goodbye instead of accepting. The callbacks hear nothing more of the connection.
  void refuse(ConnectionId id, const protocol::Goodbye& goodbye);
  /// Says goodbye. The callbacks hear at once that the connection has ended, and nothing more.
  void close(ConnectionId id, const protocol::Goodbye& goodbye);
  void close_all(const protocol::Goodbye& goodbye);

  /// Whether no connection is left, not even one that waits for its goodbye to arrive.
  bool idle() const;
  /// Whether the connection that had this id and this key is still to be accepted or refused.
  bool is_pending(ConnectionId id, const crypto::PublicKey& key) const;
  protocol::Link& link(ConnectionId id) { return *connections_[id]->link; }
  std::size_t capacity() const { return connections_.size(); }
  const protocol::UdpTransport& udp() const { return *udp_; }
  /// For the web port's thread to put WebSockets in.
  protocol::UpgradeQueue& upgrades() { return upgrades_; }
  protocol::Traffic traffic() const;
  const protocol::Cookies& cookies() const { return cookies_; }

 private:
  enum class State : std::uint8_t { pending, accepted, closing };

  struct Connection {
    std::unique_ptr<protocol::Peer> peer;
    std::unique_ptr<protocol::Link> link;
    Address address;
    State state = State::pending;
    Seconds opened = 0;
    Seconds deadline = 0;
    RateLimit datagrams;
    RateLimit inputs;
    RateLimit messages;
  };

  Admission on_request(Address from) override;
  ConnectionId on_open(std::unique_ptr<protocol::Peer> peer) override;
  bool on_activity(ConnectionId id) override;
  void on_packet(ConnectionId id, protocol::Channel channel, ByteView packet) override;
  void on_disconnect(ConnectionId id, protocol::Reason reason) override;
  void on_connectionless(Address from, ByteView datagram, const protocol::Reply& reply) override;
  void on_rejected(Rejection why) override { stats_.reject(why); }

  void make_room();
  void extend_deadline(Connection& connection) const;
  void enforce_limits(ConnectionId id);
  void say_goodbye(Connection& connection, const protocol::Goodbye& goodbye) const;
  void report_end(ConnectionId id, protocol::Reason reason);

  const NetSettings& settings_;
  crypto::KeyPair key_;
  Callbacks& callbacks_;
  NetStats& stats_;
  protocol::Cookies cookies_;
  protocol::UpgradeQueue upgrades_;
  std::unique_ptr<protocol::ServerTransport> websockets_;
  std::unique_ptr<protocol::UdpTransport> udp_;
  std::vector<std::optional<Connection>> connections_;  ///< by id
  std::vector<RateLimit> connect_rates_;                ///< by the hash of an address
  Bytes plain_;
  Seconds now_ = 0;
  int connects_left_ = 0;
};

}  // namespace tallyho::net
