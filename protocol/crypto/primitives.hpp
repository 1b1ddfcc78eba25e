// Keys, hashes, ciphers and signatures, as libsodium gives them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shared/util/bytes.hpp"
#include "shared/util/result.hpp"

namespace tallyho::crypto {

using PublicKey = std::array<std::uint8_t, 32>;
using Digest = std::array<std::uint8_t, 32>;

/// 32 bytes that are wiped from memory when they go.
struct Secret {
  std::array<std::uint8_t, 32> bytes{};

  static Secret random();
  ~Secret();
};

/// An X25519 key: who a client or a server is on the link.
struct KeyPair {
  Secret secret;
  PublicKey public_key{};

  static KeyPair from_secret(const Secret& secret);
  static KeyPair generate() { return from_secret(Secret::random()); }
};

/// In lower case.
std::string to_hex(ByteView bytes);
std::optional<Bytes> from_hex(std::string_view hex);

/// Takes 64 hex digits.
Result<PublicKey> parse_public_key(std::string_view hex);

/// From the system's generator, so fit for secrets.
void fill_random(std::span<std::uint8_t> bytes);
std::string random_hex(std::size_t byte_count);

Digest sha256(ByteView bytes);
Digest hmac_sha256(ByteView key, ByteView bytes);

/// The time that this takes does not tell where, or whether, the two differ.
bool equal_secrets(std::string_view a, std::string_view b);

/// SipHash-2-4 under the key's first half: fast, and unpredictable to anyone without the key.
std::uint64_t keyed_hash(const Secret& key, ByteView bytes);

// ---- ChaCha20-Poly1305 with Noise's 64-bit nonce, for the handshake and the link ----

constexpr std::size_t tag_bytes = 16;

/// Writes `plain.size() + tag_bytes` bytes.
void encrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView plain,
             std::uint8_t* sealed);

/// Writes `sealed.size() - tag_bytes` bytes. False when `sealed` is not authentic.
bool decrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView sealed,
             std::uint8_t* plain);

// ---- Ed25519 (RFC 8032). A signing key is a Secret: the RFC's 32-byte private key. ----

using Signature = std::array<std::uint8_t, 64>;

PublicKey signing_public_key(const Secret& signing_key);
Signature sign(const Secret& signing_key, ByteView message);
bool is_signed_by(const PublicKey& key, ByteView message, ByteView signature);

// ---- Base64 in the URL-safe alphabet with no padding, as in a JWT ----

std::string to_base64url(ByteView bytes);

/// Takes only the one spelling that `to_base64url` gives.
std::optional<Bytes> from_base64url(std::string_view text);

}  // namespace tallyho::crypto
