#pragma once

#include "protocol/crypto/keys.hpp"

// ChaCha20-Poly1305 with Noise's 64-bit nonce, for the handshake and the transport.
namespace tallyho::crypto {

constexpr std::size_t tag_bytes = 16;

/// Writes `plain.size() + tag_bytes` bytes.
void encrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView plain,
             std::uint8_t* sealed);

/// Writes `sealed.size() - tag_bytes` bytes. False when `sealed` is not authentic.
bool decrypt(const Secret& key, std::uint64_t nonce, ByteView associated, ByteView sealed,
             std::uint8_t* plain);

}  // namespace tallyho::crypto
