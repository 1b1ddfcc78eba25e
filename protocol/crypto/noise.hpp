// The Noise handshake that starts every link.
#pragma once

#include "protocol/crypto/cipher.hpp"

namespace tallyho::crypto {

enum class Role : std::uint8_t { initiator, responder };

/// Noise's own limit.
constexpr std::size_t max_handshake_message_bytes = 65535;

/// One side of Noise_XX_25519_ChaChaPoly_SHA256 (https://noiseprotocol.org/noise.html):
///
///     -> e              32 bytes, then a payload in clear
///     <- e, ee, s, es   96 bytes and a payload that any initiator can read
///     -> s, se          64 bytes and a payload that only the holder of `remote_key` can read
///
/// A step that fails, or is taken out of turn, fails the handshake for good.
class Handshake {
 public:
  enum class State : std::uint8_t { must_write, must_read, complete, failed };

  /// Both sides must give the same `prologue`. Only test vectors choose `ephemeral`.
  Handshake(Role role, const KeyPair& identity, ByteView prologue,
            const KeyPair& ephemeral = KeyPair::generate());

  State state() const;

  /// The next message. It can fail on a bad key in the message before.
  std::optional<Bytes> write(ByteView payload = {});

  /// The payload of the other side's next message.
  std::optional<Bytes> read(ByteView message);

  /// Proven once the initiator has read the second message, or the responder the third.
  const PublicKey& remote_key() const { return remote_static_; }

  /// The same on both sides once complete, and unique to this link.
  const Digest& hash() const { return hash_; }

  /// The link's cipher. Nothing unless complete, and nothing when called again.
  std::optional<Cipher> split();

 private:
  enum class Token : std::uint8_t { e, s, ee, es, se };

  std::span<const Token> next_tokens() const;
  bool write_token(Token token, Bytes& message);
  bool read_token(Token token, ByteView& message);
  bool mix_shared_secret(Token token);
  void mix_hash(ByteView bytes);
  void encrypt_and_hash(ByteView plain, Bytes& message);
  std::optional<Bytes> decrypt_and_hash(ByteView sealed);
  std::nullopt_t fail();

  Role role_;
  int messages_done_ = 0;
  bool failed_ = false;
  KeyPair static_;
  KeyPair ephemeral_;
  PublicKey remote_static_{};
  PublicKey remote_ephemeral_{};
  Digest hash_{};
  Secret chaining_key_;
  std::optional<Secret> key_;
  std::uint64_t nonce_ = 0;
};

}  // namespace tallyho::crypto
