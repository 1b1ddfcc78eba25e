#include "protocol/crypto/noise.hpp"

#include <algorithm>
#include <tuple>

#include <sodium.h>

namespace tallyho::crypto {
namespace {

constexpr std::string_view protocol_name = "Noise_XX_25519_ChaChaPoly_SHA256";
static_assert(protocol_name.size() == sizeof(Digest), "so it is the first hash as it stands");

constexpr int message_count = 3;

Secret hmac(const Secret& key, ByteView bytes, ByteView more = {}) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.bytes.data(), key.bytes.size());
  crypto_auth_hmacsha256_update(&state, bytes.data(), bytes.size());
  crypto_auth_hmacsha256_update(&state, more.data(), more.size());
  Secret result;
  crypto_auth_hmacsha256_final(&state, result.bytes.data());
  sodium_memzero(&state, sizeof state);
  return result;
}

std::pair<Secret, Secret> hkdf(const Secret& chaining_key, ByteView material) {
  const Secret key = hmac(chaining_key, material);
  const Secret first = hmac(key, as_bytes("\1"));
  return {first, hmac(key, first.bytes, as_bytes("\2"))};
}

}  // namespace

Handshake::Handshake(Role role, const KeyPair& identity, ByteView prologue,
                     const KeyPair& ephemeral)
    : role_(role), static_(identity), ephemeral_(ephemeral) {
  std::ranges::copy(as_bytes(protocol_name), hash_.begin());
  chaining_key_.bytes = hash_;
  mix_hash(prologue);
}

Handshake::State Handshake::state() const {
  if (failed_) return State::failed;
  if (messages_done_ == message_count) return State::complete;
  const Role writer = messages_done_ % 2 == 0 ? Role::initiator : Role::responder;
  return writer == role_ ? State::must_write : State::must_read;
}

std::optional<Bytes> Handshake::write(ByteView payload) {
  if (state() != State::must_write) return fail();
  Bytes message;
  for (const Token token : next_tokens()) {
    if (!write_token(token, message)) return fail();
  }
  encrypt_and_hash(payload, message);
  if (message.size() > max_handshake_message_bytes) return fail();
  ++messages_done_;
  return message;
}

std::optional<Bytes> Handshake::read(ByteView message) {
  if (state() != State::must_read || message.size() > max_handshake_message_bytes) return fail();
  for (const Token token : next_tokens()) {
    if (!read_token(token, message)) return fail();
  }
  auto payload = decrypt_and_hash(message);
  if (!payload) return fail();
  ++messages_done_;
  return payload;
}

std::optional<Cipher> Handshake::split() {
  if (state() != State::complete || !key_) return std::nullopt;
  const auto [to_responder, to_initiator] = hkdf(chaining_key_, {});
  // With these gone, a later look at our memory cannot open what was sent.
  key_.reset();
  chaining_key_ = {};
  ephemeral_ = {};
  if (role_ == Role::initiator) return Cipher(to_responder, to_initiator);
  return Cipher(to_initiator, to_responder);
}

std::span<const Handshake::Token> Handshake::next_tokens() const {
  static constexpr std::array first{Token::e};
  static constexpr std::array second{Token::e, Token::ee, Token::s, Token::es};
  static constexpr std::array third{Token::s, Token::se};
  return std::array<std::span<const Token>, message_count>{first, second, third}[messages_done_];
}

bool Handshake::write_token(Token token, Bytes& message) {
  if (token != Token::e && token != Token::s) return mix_shared_secret(token);
  // In XX an ephemeral key is always sent before there is a key to encrypt it with.
  encrypt_and_hash((token == Token::e ? ephemeral_ : static_).public_key, message);
  return true;
}

bool Handshake::read_token(Token token, ByteView& message) {
  if (token != Token::e && token != Token::s) return mix_shared_secret(token);
  const std::size_t size = sizeof(PublicKey) + (key_ ? tag_bytes : 0);
  if (message.size() < size) return false;
  const auto key = decrypt_and_hash(message.first(size));
  if (!key) return false;
  std::ranges::copy(*key, (token == Token::e ? remote_ephemeral_ : remote_static_).begin());
  message = message.subspan(size);
  return true;
}

bool Handshake::mix_shared_secret(Token token) {
  // A token's first letter is the initiator's key, and its second the responder's.
  const Token ours_is_static = role_ == Role::initiator ? Token::se : Token::es;
  const Token theirs_is_static = role_ == Role::initiator ? Token::es : Token::se;
  const KeyPair& ours = token == ours_is_static ? static_ : ephemeral_;
  const PublicKey& theirs = token == theirs_is_static ? remote_static_ : remote_ephemeral_;
  Secret shared;
  if (crypto_scalarmult(shared.bytes.data(), ours.secret.bytes.data(), theirs.data()) != 0) {
    return false;
  }
  std::tie(chaining_key_, key_) = hkdf(chaining_key_, shared.bytes);
  nonce_ = 0;
  return true;
}

void Handshake::mix_hash(ByteView bytes) {
  crypto_hash_sha256_state state;
  crypto_hash_sha256_init(&state);
  crypto_hash_sha256_update(&state, hash_.data(), hash_.size());
  crypto_hash_sha256_update(&state, bytes.data(), bytes.size());
  crypto_hash_sha256_final(&state, hash_.data());
}

void Handshake::encrypt_and_hash(ByteView plain, Bytes& message) {
  const std::size_t start = message.size();
  message.resize(start + plain.size() + (key_ ? tag_bytes : 0));
  const auto sealed = std::span(message).subspan(start);
  if (key_) {
    encrypt(*key_, nonce_++, hash_, plain, sealed.data());
  } else {
    std::ranges::copy(plain, sealed.begin());
  }
  mix_hash(sealed);
}

std::optional<Bytes> Handshake::decrypt_and_hash(ByteView sealed) {
  Bytes plain(sealed.begin(), sealed.end());
  if (key_) {
    if (!decrypt(*key_, nonce_++, hash_, sealed, plain.data())) return std::nullopt;
    plain.resize(sealed.size() - tag_bytes);
  }
  mix_hash(sealed);
  return plain;
}

std::nullopt_t Handshake::fail() {
  failed_ = true;
  return std::nullopt;
}

}  // namespace tallyho::crypto
