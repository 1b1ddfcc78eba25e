#include "protocol/crypto/primitives.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

#include <sodium.h>

#include "shared/util/text.hpp"

namespace tallyho::crypto {
namespace {

/// Safe to repeat. Every key is made through a caller of this, so nothing else needs it. It
/// fails only when a mutex does, and libsodium itself aborts on the likes of that.
void start_sodium() {
  if (sodium_init() < 0) std::abort();
}

/// Four zero bytes, then the number in little-endian order.
std::array<std::uint8_t, 12> nonce_bytes(std::uint64_t nonce) {
  std::array<std::uint8_t, 12> bytes{};
  for (int i = 0; i < 8; ++i) bytes[4 + i] = static_cast<std::uint8_t>(nonce >> (8 * i));
  return bytes;
}

struct ExpandedKey {
  PublicKey public_key{};
  std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret{};

  explicit ExpandedKey(const Secret& seed) {
    crypto_sign_seed_keypair(public_key.data(), secret.data(), seed.bytes.data());
  }
  ~ExpandedKey() { sodium_memzero(secret.data(), secret.size()); }
};

constexpr int base64_variant = sodium_base64_VARIANT_URLSAFE_NO_PADDING;

}  // namespace

Secret Secret::random() {
  Secret secret;
  fill_random(secret.bytes);
  return secret;
}

Secret::~Secret() { sodium_memzero(bytes.data(), bytes.size()); }

KeyPair KeyPair::from_secret(const Secret& secret) {
  start_sodium();
  KeyPair pair{secret};
  crypto_scalarmult_base(pair.public_key.data(), secret.bytes.data());
  return pair;
}

std::string to_hex(ByteView bytes) {
  std::string hex(bytes.size() * 2, '\0');
  sodium_bin2hex(hex.data(), hex.size() + 1, bytes.data(), bytes.size());
  return hex;
}

std::optional<Bytes> from_hex(std::string_view hex) {
  Bytes bytes(hex.size() / 2);
  if (hex.empty()) return bytes;
  if (bytes.empty() || sodium_hex2bin(bytes.data(), bytes.size(), hex.data(), hex.size(), nullptr,
                                      nullptr, nullptr) != 0) {
    return std::nullopt;
  }
  return bytes;
}

Result<PublicKey> parse_public_key(std::string_view hex) {
  PublicKey key{};
  const auto bytes = from_hex(trim(hex));
  if (!bytes || bytes->size() != key.size()) {
    return input_failure(quote(hex) + " is not a public key, which is 64 hex digits");
  }
  std::ranges::copy(*bytes, key.begin());
  return key;
}

void fill_random(std::span<std::uint8_t> bytes) {
  start_sodium();
  randombytes_buf(bytes.data(), bytes.size());
}

std::string random_hex(std::size_t byte_count) {
  Bytes bytes(byte_count);
  fill_random(bytes);
  return to_hex(bytes);
}

Digest sha256(ByteView bytes) {
  Digest digest{};
  crypto_hash_sha256(digest.data(), bytes.data(), bytes.size());
  return digest;
}

Digest hmac_sha256(ByteView key, ByteView bytes) {
  crypto_auth_hmacsha256_state state;
  crypto_auth_hmacsha256_init(&state, key.data(), key.size());
  crypto_auth_hmacsha256_update(&state, bytes.data(), bytes.size());
  Digest digest;
  crypto_auth_hmacsha256_final(&state, digest.data());
  return digest;
}

bool equal_secrets(std::string_view a, std::string_view b) {
  // Digests have one length, so a guess of the wrong length is no quicker to refuse.
  return crypto_verify_32(sha256(as_bytes(a)).data(), sha256(as_bytes(b)).data()) == 0;
}

std::uint64_t keyed_hash(const Secret& key, ByteView bytes) {
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), bytes.data(), bytes.size(), key.bytes.data());
  return std::bit_cast<std::uint64_t>(hash);
}

void encrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView plain,
             std::uint8_t* sealed) {
  crypto_aead_chacha20poly1305_ietf_encrypt(sealed, nullptr, plain.data(), plain.size(),
                                            associated.data(), associated.size(), nullptr,
                                            nonce_bytes(nonce).data(), key.bytes.data());
}

bool decrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView sealed,
             std::uint8_t* plain) {
  return sealed.size() >= tag_bytes &&
         crypto_aead_chacha20poly1305_ietf_decrypt(
             plain, nullptr, nullptr, sealed.data(), sealed.size(), associated.data(),
             associated.size(), nonce_bytes(nonce).data(), key.bytes.data()) == 0;
}

PublicKey signing_public_key(const Secret& signing_key) {
  return ExpandedKey(signing_key).public_key;
}

Signature sign(const Secret& signing_key, ByteView message) {
  Signature signature{};
  crypto_sign_detached(signature.data(), nullptr, message.data(), message.size(),
                       ExpandedKey(signing_key).secret.data());
  return signature;
}

bool is_signed_by(const PublicKey& key, ByteView message, ByteView signature) {
  return signature.size() == sizeof(Signature) &&
         crypto_sign_verify_detached(signature.data(), message.data(), message.size(),
                                     key.data()) == 0;
}

std::string to_base64url(ByteView bytes) {
  std::string text(sodium_base64_encoded_len(bytes.size(), base64_variant) - 1, '\0');
  sodium_bin2base64(text.data(), text.size() + 1, bytes.data(), bytes.size(), base64_variant);
  return text;
}

std::optional<Bytes> from_base64url(std::string_view text) {
  Bytes bytes(text.size() + 1);
  std::size_t size = 0;
  if (sodium_base642bin(bytes.data(), bytes.size(), text.data(), text.size(), nullptr, &size,
                        nullptr, base64_variant) != 0) {
    return std::nullopt;
  }
  bytes.resize(size);
  // libsodium 1.0.18 reads every byte above 127 as an underscore.
  if (to_base64url(bytes) != text) return std::nullopt;
  return bytes;
}

}  // namespace tallyho::crypto
