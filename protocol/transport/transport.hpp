// What the rest of the code knows of a network: packets on channels, to and from peers that have
// an address. Each transport implements these in a folder of its own. No call blocks.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "protocol/codec/reason.hpp"
#include "shared/util/address.hpp"
#include "shared/util/bytes.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::protocol {

enum class Channel : std::uint8_t {
  control,    ///< reliable: the handshake, joining, the level
  state,      ///< unreliable and unordered: inputs and snapshots
  bulletins,  ///< reliable: events and scores, which a level on its way must not hold up
};

constexpr std::size_t channel_count = 3;

/// Small enough to cross tunnels and mobile networks in one piece.
constexpr std::size_t max_datagram_bytes = 1200;

/// Why a datagram or a packet was dropped.
enum class Rejection : std::uint8_t {
  junk,       ///< badly framed, or not from a connection
  oversized,  ///< too long, or a fragment
  over_rate,
  forged,  ///< it failed authentication, as a truncated one does
  replayed,
  malformed,  ///< authentic, but not a valid message
};

constexpr auto names_of(Rejection) {
  return std::to_array<std::string_view>(
      {"junk", "oversized", "over_rate", "forged", "replayed", "malformed"});
}

/// Datagrams, or a WebSocket's frames, and their bytes, in total.
struct Traffic {
  std::uint64_t bytes_received = 0;
  std::uint64_t bytes_sent = 0;
  std::uint64_t datagrams_received = 0;
  std::uint64_t datagrams_sent = 0;

  Traffic& operator+=(const Traffic& more) {
    bytes_received += more.bytes_received;
    bytes_sent += more.bytes_sent;
    datagrams_received += more.datagrams_received;
    datagrams_sent += more.datagrams_sent;
    return *this;
  }
};

struct RoundTrip {
  int mean_ms = 0;
  int variance_ms = 0;
};

/// One end of a connection. Destroying it drops the connection without a word, and must come before
/// its transport goes.
class Peer {
 public:
  Peer() = default;
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  /// Queues a packet, and returns its bytes for the caller to fill before any other call to the
  /// transport. On the state channel, at most `max_state_bytes`.
  virtual std::span<std::uint8_t> add_packet(Channel channel, std::size_t bytes) = 0;

  /// Disconnects once all that was sent has arrived.
  virtual void close(Reason reason) = 0;
  /// Says so once, without waiting for anything.
  virtual void close_now(Reason reason) = 0;

  virtual Address address() const = 0;
  /// The longest packet that is sure to go in one piece.
  virtual std::size_t max_state_bytes() const = 0;
  /// The memory held by reliable packets that the other side has not acknowledged.
  virtual std::size_t backlog_bytes() const = 0;
  virtual RoundTrip round_trip() const = 0;
  virtual void prefetch() const {}
};

/// Given out by a server's handler, and void once it has destroyed the peer.
using ConnectionId = std::size_t;

/// Answers a datagram, from the address to which it was sent.
using Reply = std::function<void(ByteView)>;

/// One way in to a server.
class ServerTransport {
 public:
  /// The policy: who may connect, and how fast and for how long they may send.
  class Handler {
   public:
    enum class Admission : std::uint8_t { accept, retry_later, too_many_connections };

    virtual ~Handler() = default;

    /// A sender who has proved its address wants a connection. To accept, the handler must hold
    /// fewer peers than the transport has room for, and may destroy one to that end.
    virtual Admission on_request(Address from) = 0;
    /// Follows an `accept` at once. Nothing may be sent before a packet has come.
    virtual ConnectionId on_open(std::unique_ptr<Peer> peer) = 0;
    /// Anything at all has come from the peer. False drops it unread.
    virtual bool on_activity(ConnectionId id) = 0;
    virtual void on_packet(ConnectionId id, Channel channel, ByteView packet) = 0;
    /// The other side has gone, or has heard our `close`. The handler must destroy the peer.
    virtual void on_disconnect(ConnectionId id, Reason reason) = 0;

    /// A datagram that belongs to no connection, such as a server browser's query.
    virtual void on_connectionless(Address from, ByteView datagram, const Reply& reply) = 0;
    virtual void on_rejected(Rejection why) = 0;
  };

  virtual ~ServerTransport() = default;

  /// Hands what has arrived to the handler. The transport has no clock but `now`.
  virtual void receive(Seconds now) = 0;
  virtual void flush() = 0;

  virtual Traffic traffic() const = 0;
};

/// One attempt by a client to reach a server, and the connection that comes of it.
class ClientTransport {
 public:
  struct Event {
    enum class Kind : std::uint8_t { connected, packet, disconnected };

    Kind kind = Kind::connected;
    Channel channel = Channel::control;
    ByteView packet;               ///< valid until the next event
    Reason reason = Reason::left;  ///< of a disconnection or a refusal
  };

  virtual ~ClientTransport() = default;

  /// Starts to read, and returns whether anything has come from the server since the last call.
  /// Then take each `next_event`. The transport has no clock but `now`.
  virtual bool receive(Seconds now) = 0;
  virtual std::optional<Event> next_event() = 0;
  virtual void flush() = 0;

  /// Only from the `connected` event on.
  virtual Peer& peer() = 0;
  virtual Traffic traffic() const = 0;
};

}  // namespace tallyho::protocol
