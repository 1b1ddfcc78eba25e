#include "protocol/crypto/signature.hpp"

#include <sodium.h>

namespace tallyho::crypto {
namespace {

struct ExpandedKey {
  PublicKey public_key{};
  std::array<std::uint8_t, crypto_sign_SECRETKEYBYTES> secret{};

  explicit ExpandedKey(const Secret& seed) {
    crypto_sign_seed_keypair(public_key.data(), secret.data(), seed.bytes.data());
  }
  ~ExpandedKey() { sodium_memzero(secret.data(), secret.size()); }
};

}  // namespace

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

}  // namespace tallyho::crypto
