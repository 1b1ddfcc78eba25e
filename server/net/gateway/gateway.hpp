#pragma once

#include <memory>
#include <vector>

#include "protocol/transport/link.hpp"
#include "server/net/gateway/cookies.hpp"
#include "server/net/gateway/datagram.hpp"
#include "server/net/limits.hpp"
#include "server/net/net_settings.hpp"

namespace tallyho::net {

using ConnectionId = std::size_t;

/// The game port. It turns strangers' datagrams into encrypted connections, and enforces every
/// limit that needs no knowledge of the game.
class Gateway {
 public:
  class Handler {
   public:
    virtual ~Handler() = default;
    /// `message` is authentic and 8-aligned.
    virtual void on_message(ConnectionId id, protocol::Channel channel, ByteView message) = 0;
    /// A connection that was accepted has ended, for whatever reason, and its id is void.
    virtual void on_closed(ConnectionId id, protocol::Reason reason) = 0;
    /// A datagram that is not ENet's. False when it means nothing.
    virtual bool on_connectionless(Address from, ByteView datagram) = 0;
  };

  /// Throws EnvironmentError when the port cannot be had.
  Gateway(const NetSettings& settings, crypto::KeyPair key, Handler& handler, NetStats& stats);

  /// Hands over what has arrived, and ends the connections whose time is up.
  void receive(Seconds now);
  void flush();

  /// Until it is accepted, a connection has seconds to live and may give way to a newer one.
  void accept(ConnectionId id);

  /// Says goodbye. The handler hears nothing more of the connection but `on_closed`, at once.
  void close(ConnectionId id, const protocol::Goodbye& goodbye);
  void close_all(const protocol::Goodbye& goodbye);

  /// Whether no connection is left, not even one that waits for its goodbye to arrive.
  bool idle() const;

  protocol::Link& link(ConnectionId id) { return *connections_[id].link; }
  const protocol::Link& link(ConnectionId id) const { return *connections_[id].link; }
  std::size_t capacity() const { return connections_.size(); }
  protocol::SendBatch& batch() { return batch_; }
  protocol::Host& host() { return host_; }
  const protocol::Host& host() const { return host_; }
  const Cookies& cookies() const { return cookies_; }

 private:
  enum class State : std::uint8_t { pending, accepted, closing };

  struct Connection {
    std::unique_ptr<protocol::Link> link;  ///< null until ENet's own handshake is done
    State state = State::pending;
    Seconds opened = 0;
    Seconds deadline = 0;
    RateLimit datagrams;
    RateLimit inputs;
    RateLimit messages;
  };

  bool filter(Address from, ByteView datagram);
  bool filter_known(const PeerDatagram& datagram);
  bool filter_connect(Address from, const ConnectDatagram& connect);
  ConnectionId make_room();
  bool reject(Rejection why);

  void handle(const protocol::HostEvent& event);
  void handle_packet(ConnectionId id, protocol::Channel channel, ByteView packet);
  void enforce_limits(ConnectionId id);
  void end(ConnectionId id, protocol::Reason reason);

  NetSettings settings_;
  crypto::KeyPair key_;
  Handler& handler_;
  NetStats& stats_;
  Cookies cookies_;
  protocol::Host host_;
  protocol::SendBatch batch_{host_};
  std::vector<Connection> connections_;   ///< by ENet's peer number
  std::vector<RateLimit> connect_rates_;  ///< by the hash of an address
  Bytes plain_;
  Seconds now_ = 0;
  int connects_left_ = 0;
};

}  // namespace tallyho::net
