#include "protocol/crypto/keys.hpp"

#include <algorithm>
#include <bit>

#include <sodium.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::crypto {
namespace {

/// Safe to repeat. Every key is made through a caller of this, so nothing else needs it.
void start_sodium() {
  if (sodium_init() < 0) throw EnvironmentError("libsodium cannot start");
}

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

PublicKey parse_public_key(std::string_view hex) {
  PublicKey key{};
  const auto bytes = from_hex(trim(hex));
  if (!bytes || bytes->size() != key.size()) {
    throw InputError(quote(hex) + " is not a public key, which is 64 hex digits");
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

bool equal_secrets(std::string_view a, std::string_view b) {
  // Digests have one length, so a guess of the wrong length is no quicker to refuse.
  return crypto_verify_32(sha256(as_bytes(a)).data(), sha256(as_bytes(b)).data()) == 0;
}

std::uint64_t keyed_hash(const Secret& key, ByteView bytes) {
  std::array<std::uint8_t, crypto_shorthash_BYTES> hash{};
  crypto_shorthash(hash.data(), bytes.data(), bytes.size(), key.bytes.data());
  return std::bit_cast<std::uint64_t>(hash);
}

}  // namespace tallyho::crypto
