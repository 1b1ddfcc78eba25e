// Keys on disk.
#pragma once

#include "protocol/crypto/primitives.hpp"
#include "shared/util/names.hpp"

namespace tallyho::crypto {

enum class KeyKind : std::uint8_t { server, identity, signing };

constexpr auto names_of(KeyKind) {
  return std::to_array<std::string_view>({"server", "identity", "signing"});
}

/// On disk it is four lines. The public key is there for people, and to show up damage.
///
///     tallyho-key 1
///     kind server
///     public <64 hex digits>
///     secret <64 hex digits>
struct KeyFile {
  KeyKind kind = KeyKind::server;
  Secret secret;
  PublicKey public_key{};  ///< Ed25519 for a signing key, X25519 for the others
};

/// Fails when the file is unreadable, damaged, or not of the `kind` asked for.
Result<KeyFile> read_key_file(const std::string& path, std::optional<KeyKind> kind = std::nullopt);

/// Makes a key, through `create_whole_file`. Empty when `path` is taken.
Result<std::optional<KeyFile>> create_key_file(const std::string& path, KeyKind kind);

/// A server's key or a client's identity, made on first use. A damaged file is never replaced.
Result<KeyPair> load_or_create_key(const std::string& path, KeyKind kind);

}  // namespace tallyho::crypto
