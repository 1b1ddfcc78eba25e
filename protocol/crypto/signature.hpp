#pragma once

#include "protocol/crypto/keys.hpp"

// Ed25519 (RFC 8032). A signing key is a Secret: the RFC's 32-byte private key.
namespace tallyho::crypto {

using Signature = std::array<std::uint8_t, 64>;

PublicKey signing_public_key(const Secret& signing_key);
Signature sign(const Secret& signing_key, ByteView message);
bool is_signed_by(const PublicKey& key, ByteView message, ByteView signature);

}  // namespace tallyho::crypto
