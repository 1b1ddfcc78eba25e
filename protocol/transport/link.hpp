// An encrypted link, the same on either side and over any transport.
#pragma once

#include <memory>
#include <optional>

#include "protocol/codec/reason.hpp"
#include "protocol/crypto/noise.hpp"
#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

/// The first byte of a connection. It covers what must be agreed before anything can be decrypted.
constexpr std::uint8_t link_version = 1;
constexpr std::string_view link_prologue = "Tallyho link 1";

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

/// The handshake and the encryption over one peer of any transport. The peer must outlive it.
class Link {
 public:
  /// The initiator sends the handshake's first message at once. If the other side proves a key
  /// other than `expected`, the handshake breaks before this side has shown its own.
  Link(Peer& peer, crypto::Role role, const crypto::KeyPair& identity,
       std::optional<crypto::PublicKey> expected = std::nullopt);
  Link(const Link&) = delete;
  Link& operator=(const Link&) = delete;

  /// A message is decrypted into `buffer`.
  ReceiveResult receive(Channel channel, ByteView packet, Bytes& buffer);

  /// Only once established. On the state channel, at most `max_state_bytes`.
  void send(Channel channel, ByteView message);
  void prefetch() const;

  bool established() const { return cipher_.has_value(); }
  /// All zero until the other side has proved one.
  const crypto::PublicKey& remote_key() const { return remote_key_; }
  /// The longest message that is sure to go in one piece.
  std::size_t max_state_bytes() const { return peer_.max_state_bytes() - crypto::seal_overhead; }
  const Peer& peer() const { return peer_; }
  /// Of all its messages, each with `packet_overhead`.
  std::uint64_t bytes_sent() const { return bytes_sent_; }

  /// What sealing a message and framing it add, about, and without UDP's and IP's headers.
  static constexpr std::size_t packet_overhead = crypto::seal_overhead + 10;

 private:
  ReceiveResult::Kind continue_handshake(ByteView packet);
  bool write_handshake(ByteView prefix);

  Peer& peer_;
  bool expects_version_;
  std::optional<crypto::PublicKey> expected_key_;
  std::unique_ptr<crypto::Handshake> handshake_;
  std::optional<crypto::Cipher> cipher_;
  crypto::PublicKey remote_key_{};
  std::uint64_t bytes_sent_ = 0;
};

}  // namespace tallyho::protocol
