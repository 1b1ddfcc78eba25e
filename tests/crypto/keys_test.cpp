#include <filesystem>
#include <future>

#include <gtest/gtest.h>

#include "protocol/crypto/key_file.hpp"
#include "protocol/crypto/primitives.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/files.hpp"

namespace tallyho::crypto {
namespace {

namespace fs = std::filesystem;

TEST(Keys, HexGoesBothWays) {
  EXPECT_EQ(to_hex(Bytes{0, 0xAB, 0x0F}), "00ab0f");
  EXPECT_EQ(from_hex("00Ab0f"), (Bytes{0, 0xAB, 0x0F}));
  for (const char* bad : {"a", "abc", "zz", "ab cd ", "0x12"}) EXPECT_FALSE(from_hex(bad)) << bad;
  EXPECT_THROW(or_throw(parse_public_key("abcd")), InputError);
  EXPECT_NE(random_hex(16), random_hex(16));
}

TEST(Keys, HashesAndComparesSecrets) {
  EXPECT_EQ(to_hex(sha256(as_bytes("abc"))),
            "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
  EXPECT_TRUE(equal_secrets("sesame", "sesame"));
  EXPECT_FALSE(equal_secrets("sesame", "sesam"));
  const Secret key = Secret::random();
  const std::uint64_t hash = keyed_hash(key, as_bytes("a"));
  EXPECT_EQ(hash, keyed_hash(key, as_bytes("a")));
  EXPECT_NE(hash, keyed_hash(key, as_bytes("b")));
  EXPECT_NE(hash, keyed_hash(Secret::random(), as_bytes("a")));
}

TEST(Keys, ASignatureHoldsForOneKeyAndMessage) {
  const Secret key = Secret::random();
  const Signature signature = sign(key, as_bytes("a"));
  EXPECT_TRUE(is_signed_by(signing_public_key(key), as_bytes("a"), signature));
  EXPECT_FALSE(is_signed_by(signing_public_key(key), as_bytes("b"), signature));
  EXPECT_FALSE(is_signed_by(signing_public_key(key), as_bytes("a"), ByteView(signature).first(63)));
  EXPECT_FALSE(is_signed_by(signing_public_key(Secret::random()), as_bytes("a"), signature));
}

TEST(KeyFile, ThoseWhoRaceToMakeOneAllGetTheSamePrivateFile) {
  const test::TempFolder folder;
  const std::string path = folder.file("new/server.key");
  std::vector<std::future<KeyPair>> keys(4);
  for (auto& key : keys)
    key = std::async([&] { return or_throw(load_or_create_key(path, KeyKind::server)); });
  for (auto& key : keys) {
    const PublicKey public_key = key.get().public_key;
    EXPECT_EQ(public_key, or_throw(read_key_file(path)).public_key);
  }
  EXPECT_EQ(fs::status(path).permissions(), fs::perms::owner_read | fs::perms::owner_write);
  EXPECT_EQ(std::distance(fs::directory_iterator(folder.file("new")), {}), 1);
  EXPECT_FALSE(or_throw(create_key_file(path, KeyKind::server)));
  EXPECT_THROW(or_throw(create_key_file(path + "/under", KeyKind::server)), EnvironmentError);
}

TEST(KeyFile, VersionOneIsReadWithWindowsLineEndsToo) {
  const test::TempFolder folder;
  const KeyPair key = KeyPair::generate();
  const std::string path =
      folder.write("key", "\xEF\xBB\xBFtallyho-key 1\r\nkind identity\r\npublic " +
                              to_hex(key.public_key) + "\r\nsecret " + to_hex(key.secret.bytes));
  EXPECT_EQ(or_throw(load_or_create_key(path, KeyKind::identity)).secret.bytes, key.secret.bytes);
}

TEST(KeyFile, ABadFileIsRefusedKeptAndNotQuoted) {
  const test::TempFolder folder;
  const std::string path = folder.file("key");
  const std::string secret =
      to_hex(or_throw(create_key_file(path, KeyKind::identity)).value().secret.bytes);
  const std::string good = read_file(path, mebibyte);
  std::string flipped = good;
  char& digit = flipped[good.size() - 20];
  digit = digit == '0' ? '1' : '0';
  const std::pair<std::string, std::string> cases[] = {
      {"", "is not a Tallyho key file"},
      {secret, "is not a Tallyho key file"},
      {"tallyho-key 2\n", "needs a newer release"},
      {good.substr(0, 40), "should have the lines"},
      {good.substr(0, good.size() - 3), "its secret is not 64 hex digits"},
      {flipped, "does not match its secret"},
      {good, "kind is 'identity', but 'server' is needed"}};
  for (const auto& [text, cause] : cases) {
    write_file(path, text);
    const std::string error =
        test::error_from([&] { or_throw(load_or_create_key(path, KeyKind::server)); });
    EXPECT_NE(error.find(cause), std::string::npos) << error;
    EXPECT_EQ(error.find(secret.substr(0, 12)), std::string::npos);
    EXPECT_EQ(read_file(path, mebibyte), text);
  }
}

}  // namespace
}  // namespace tallyho::crypto
