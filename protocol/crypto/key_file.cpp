#include "protocol/crypto/key_file.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/crypto/primitives.hpp"
#include "shared/util/platform/files.hpp"
#include "shared/util/whole_file.hpp"

namespace tallyho::crypto {
namespace {

constexpr std::size_t max_key_file_bytes = 4096;

KeyFile key_of(KeyKind kind, const Secret& secret) {
  return {kind, secret,
          kind == KeyKind::signing ? signing_public_key(secret)
                                   : KeyPair::from_secret(secret).public_key};
}

/// Its errors never quote the text, which holds a secret.
Result<KeyFile> parse_key_file(std::string_view text, const std::string& path) {
  const auto words = split(text, " \t\n");
  if (words.size() < 2 || words[0] != "tallyho-key") {
    return input_failure(located(path, 0, "is not a Tallyho key file"));
  }
  if (parse_integer(words[1]) > 1)
    return input_failure(located(path, 1, "needs a newer release of Tallyho"));
  const auto damaged = [&](std::string_view cause) {
    return input_failure(fmt::format("{}: is damaged: {}; restore it from a backup", path, cause));
  };
  if (words.size() != 8 || words[1] != "1" || words[2] != "kind" || words[4] != "public" ||
      words[6] != "secret") {
    return damaged("it should have the lines tallyho-key, kind, public and secret");
  }
  const auto kind = from_name<KeyKind>(words[3]);
  if (!kind) return damaged("its kind is not server, identity or signing");
  Secret secret;
  const auto bytes = from_hex(words[7]);
  if (!bytes || bytes->size() != secret.bytes.size()) {
    return damaged("its secret is not 64 hex digits");
  }
  std::ranges::copy(*bytes, secret.bytes.begin());
  KeyFile key = key_of(*kind, secret);
  if (!equal_ignoring_case(to_hex(key.public_key), words[5])) {
    return damaged("its public key does not match its secret");
  }
  return key;
}

}  // namespace

Result<KeyFile> read_key_file(const std::string& path, std::optional<KeyKind> kind) {
  Result<KeyFile> key =
      try_read_file(path, max_key_file_bytes).and_then([&](const std::string& bytes) {
        return parse_key_file(decode_text(bytes), path);
      });
  if (!key || !kind || key->kind == *kind) return key;
  return input_failure(located(path, 2,
                               fmt::format("the key's kind is '{}', but '{}' is needed here",
                                           name_of(key->kind), name_of(*kind))));
}

Result<std::optional<KeyFile>> create_key_file(const std::string& path, KeyKind kind) {
  const KeyFile key = key_of(kind, Secret::random());
  const Result<bool> created = create_whole_file(path, [&](const std::string& draft) {
    return try_write_file(
        draft, fmt::format("tallyho-key 1\nkind {}\npublic {}\nsecret {}\n", name_of(kind),
                           to_hex(key.public_key), to_hex(key.secret.bytes)));
  });
  if (!created) return Failure(created.error());
  return *created ? std::optional(key) : std::nullopt;
}

Result<KeyPair> load_or_create_key(const std::string& path, KeyKind kind) {
  // If another process makes the file first, its key is the one that both go on to read.
  if (const auto created = create_key_file(path, kind); !created) return Failure(created.error());
  return read_key_file(path, kind).map([](const KeyFile& key) {
    return KeyPair::from_secret(key.secret);
  });
}

}  // namespace tallyho::crypto
