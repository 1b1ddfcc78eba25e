#include "protocol/crypto/key_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/crypto/primitives.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::crypto {
namespace {

constexpr std::size_t max_key_file_bytes = 4096;

KeyFile key_of(KeyKind kind, const Secret& secret) {
  return {kind, secret,
          kind == KeyKind::signing ? signing_public_key(secret)
                                   : KeyPair::from_secret(secret).public_key};
}

/// Its errors never quote the text, which holds a secret.
KeyFile parse_key_file(std::string_view text, const std::string& path) {
  const auto words = split(text, " \t\n");
  if (words.size() < 2 || words[0] != "tallyho-key") {
    throw InputError(path, 0, "is not a Tallyho key file");
  }
  if (parse_integer(words[1]) > 1) throw InputError(path, 1, "needs a newer release of Tallyho");
  const auto damaged = [&](std::string_view cause) {
    return InputError(path, 0, fmt::format("is damaged: {}; restore it from a backup", cause));
  };
  if (words.size() != 8 || words[1] != "1" || words[2] != "kind" || words[4] != "public" ||
      words[6] != "secret") {
    throw damaged("it should have the lines tallyho-key, kind, public and secret");
  }
  const auto kind = from_name<KeyKind>(words[3]);
  if (!kind) throw damaged("its kind is not server, identity or signing");
  Secret secret;
  const auto bytes = from_hex(words[7]);
  if (!bytes || bytes->size() != secret.bytes.size()) {
    throw damaged("its secret is not 64 hex digits");
  }
  std::ranges::copy(*bytes, secret.bytes.begin());
  KeyFile key = key_of(*kind, secret);
  if (!equal_ignoring_case(to_hex(key.public_key), words[5])) {
    throw damaged("its public key does not match its secret");
  }
  return key;
}

}  // namespace

KeyFile read_key_file(const std::string& path, std::optional<KeyKind> kind) {
  KeyFile key = parse_key_file(read_text_file(path, max_key_file_bytes), path);
  if (kind && key.kind != *kind) {
    throw InputError(path, 2,
                     fmt::format("the key's kind is '{}', but '{}' is needed here",
                                 name_of(key.kind), name_of(*kind)));
  }
  return key;
}

std::optional<KeyFile> create_key_file(const std::string& path, KeyKind kind) {
  const KeyFile key = key_of(kind, Secret::random());
  const bool created = create_whole_file(path, [&](const std::string& draft) {
    write_file(draft, fmt::format("tallyho-key 1\nkind {}\npublic {}\nsecret {}\n", name_of(kind),
                                  to_hex(key.public_key), to_hex(key.secret.bytes)));
  });
  return created ? std::optional(key) : std::nullopt;
}

KeyPair load_or_create_key(const std::string& path, KeyKind kind) {
  // If another process makes the file first, its key is the one that both go on to read.
  create_key_file(path, kind);
  return KeyPair::from_secret(read_key_file(path, kind).secret);
}

}  // namespace tallyho::crypto
