#pragma once

#include <memory>
#include <optional>

#include "protocol/codec/reason.hpp"
#include "protocol/crypto/noise.hpp"
#include "protocol/transport/enet/send_batch.hpp"

namespace tallyho::protocol {

/// The first byte of a connection. It covers what must be agreed before anything can be decrypted.
constexpr std::uint8_t link_version = 1;

struct ReceiveResult {
  enum class Kind : std::uint8_t {
    message,
    handshake,    ///< it moved the handshake on
    established,  ///< it completed the handshake
    forged,
    replayed,
    outdated,   ///< the other side has another link version
    wrong_key,  ///< the other side is not the one expected
    broken,     ///< the handshake failed
  };

  Kind kind = Kind::forged;
  ByteView message;
};

/// An encrypted connection over one ENet peer, from its connect event on. The peer is free for
/// reuse once the link has gone.
class Link {
 public:
  /// The initiator sends the handshake's first message at once. If the other side proves a key
  /// other than `expected`, the handshake breaks before this side has shown its own.
  Link(ENetPeer& peer, crypto::Role role, const crypto::KeyPair& identity,
       std::optional<crypto::PublicKey> expected = std::nullopt);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;
  ~Link();

  /// A message is decrypted into `buffer`.
  ReceiveResult receive(Channel channel, ByteView packet, Bytes& buffer);

  /// Only once established. On the state channel, at most `max_state_bytes`.
  void send(Channel channel, ByteView message);
  /// The same on the state channel, but cheaper for a host that sends to many.
  void send_state(ByteView message, SendBatch& batch);

  /// Disconnects once all that was sent has arrived.
  void close(Reason reason);
  /// Says so once, without waiting for anything.
  void close_now(Reason reason);

  void prefetch() const;

  bool established() const { return cipher_.has_value(); }
  /// All zero until the other side has proved one.
  const crypto::PublicKey& remote_key() const { return remote_key_; }
  Address address() const { return address_of(peer_.address); }

  /// The longest message that is sure to go in one datagram.
  std::size_t max_state_bytes() const;

  /// The memory held by reliable messages that the other side has not acknowledged.
  std::size_t backlog_bytes() const { return backlog_bytes_; }

  int round_trip_ms() const { return static_cast<int>(peer_.roundTripTime); }
  int round_trip_variance_ms() const { return static_cast<int>(peer_.roundTripTimeVariance); }

 private:
  ReceiveResult::Kind continue_handshake(ByteView packet);
  bool write_handshake(ByteView prefix);
  void queue(Channel channel, ENetPacket* packet);

  ENetPeer& peer_;
  bool expects_version_;
  std::optional<crypto::PublicKey> expected_key_;
  std::unique_ptr<crypto::Handshake> handshake_;
  std::optional<crypto::Cipher> cipher_;
  crypto::PublicKey remote_key_{};
  std::size_t backlog_bytes_ = 0;
  bool sent_reliably_ = false;  ///< since the last `send_state`
};

}  // namespace tallyho::protocol
