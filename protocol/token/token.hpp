// A join token is a compact JWT signed with Ed25519: a studio's word that the holder of a client
// key is one of its players. docs/accounts.md has the format.
#pragma once

#include <ctime>
#include <variant>

#include "protocol/crypto/primitives.hpp"
#include "shared/util/names.hpp"

namespace tallyho::token {

/// Small enough for the join message to fit one datagram.
constexpr std::size_t max_token_bytes = 768;
constexpr std::size_t max_subject_bytes = 128;
constexpr std::string_view default_audience = "tallyho";

/// One line of UTF-8, within the limit, with no space at either end.
bool is_valid_subject(std::string_view subject);

struct Claims {
  std::string subject;
  std::string audience;
  std::time_t expires_at = 0;
  crypto::PublicKey client_key{};

  friend bool operator==(const Claims&, const Claims&) = default;
};

struct TrustedKey {
  std::string id;
  crypto::PublicKey key{};
};

enum class TokenFault : std::uint8_t {
  malformed,
  unknown_key,
  bad_signature,
  expired,
  not_yet_valid,
  wrong_audience,
  wrong_client_key
};

constexpr auto names_of(TokenFault) {
  return std::to_array<std::string_view>({"malformed", "unknown_key", "bad_signature", "expired",
                                          "not_yet_valid", "wrong_audience", "wrong_client_key"});
}

/// The id of a key that was given none: its first 16 hex digits.
std::string default_key_id(const crypto::PublicKey& key);

/// Each is "HEX" or "ID:HEX". Throws InputError.
std::vector<TrustedKey> parse_trusted_keys(std::span<const std::string> entries);

/// Throws InputError for claims that no server would accept.
std::string mint_token(const Claims& claims, const crypto::Secret& signing_key,
                       std::string_view key_id);

/// What a server accepts.
struct TokenPolicy {
  std::vector<TrustedKey> keys;
  std::string audience{default_audience};
};

/// Takes any bytes. `client_key` is the one that the handshake proved.
std::variant<Claims, TokenFault> verify_token(std::string_view token, const TokenPolicy& policy,
                                              const crypto::PublicKey& client_key, std::time_t now);

}  // namespace tallyho::token
