#include "protocol/crypto/aead.hpp"

#include <sodium.h>

namespace tallyho::crypto {
namespace {

/// Four zero bytes, then the number in little-endian order.
std::array<std::uint8_t, 12> nonce_bytes(std::uint64_t nonce) {
  std::array<std::uint8_t, 12> bytes{};
  for (int i = 0; i < 8; ++i) bytes[4 + i] = static_cast<std::uint8_t>(nonce >> (8 * i));
  return bytes;
}

}  // namespace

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

}  // namespace tallyho::crypto
