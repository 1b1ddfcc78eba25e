#include <filesystem>

#include <nlohmann/json.hpp>

#include "protocol/crypto/key_file.hpp"
#include "protocol/token/token.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/store/backends.hpp"

namespace tallyho::store {
namespace {

test::Outcome run_server(std::vector<std::string> arguments) {
  return test::run("tallyho-server", std::move(arguments));
}

void expect_bad_input(std::vector<std::string> arguments, const char* cause) {
  const test::Outcome outcome = run_server(std::move(arguments));
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_EQ(outcome.out, "");
  EXPECT_HOLDS(outcome.err, cause);
}

TEST(KeygenCommand, MakesEachKindAndNeverOverwrites) {
  const test::TempFolder folder;
  for (const std::string kind : {"signing", "server", "identity"}) {
    const std::string path = folder.file(kind);
    const std::string printed = run_server({"keygen", path, "--kind", kind}).out;
    const auto key =
        or_throw(crypto::read_key_file(path, or_throw(parse_name<crypto::KeyKind>(kind))));
    EXPECT_EQ(printed, crypto::to_hex(key.public_key) + "\n");
    expect_bad_input({"keygen", path}, "already exists");
    EXPECT_EQ(run_server({"keygen", "--show", path}).out, printed);
  }
  expect_bad_input({"keygen", "--show", folder.file("absent")}, "cannot be read");
  expect_bad_input({"keygen", "--kind", "door", folder.file("absent")}, "is not one of");
  EXPECT_FALSE(std::filesystem::exists(folder.file("absent")));
}

TEST(TokenCommand, MintsWhatAServerAccepts) {
  const test::TempFolder folder;
  const std::string signing = folder.file("signing");
  const std::string identity = folder.file("identity");
  const token::TokenPolicy policy{
      token::parse_trusted_keys(std::vector{run_server({"keygen", signing}).out})};
  const std::string client = run_server({"keygen", identity, "--kind", "identity"}).out;

  const UnixTime before = unix_now();
  const auto minted = run_server(
      {"token", "--key", signing, "--subject", "42", "--client-key", client, "--seconds", "60"});
  const auto claims = std::get<token::Claims>(
      verify_token(trim(minted.out), policy, or_throw(crypto::parse_public_key(client)), before));
  EXPECT_EQ(claims.subject, "42");
  EXPECT_GE(claims.expires_at, before + 60);
  EXPECT_LE(claims.expires_at, unix_now() + 60);

  expect_bad_input({"token", "--key", signing, "--subject", "42"}, "--client-key");
  expect_bad_input({"token", "--key", identity, "--subject", "42", "--client-key", client},
                   "'signing' is needed");
}

TEST(DbCommand, ExportsBacksUpAndForgetsWhileTheDatabaseIsInUse) {
  const test::TempFolder folder;
  const std::string path = folder.file("profiles.db");
  run_sql(path, read_file(test::project_file("tests/store/version_1.sql"), mebibyte));
  const Database in_use(path, Access::serve);
  auto expected = nlohmann::json::parse(R"({"version": 1,
    "profiles": [{"account": "token:veteran", "name": "médic", "updated_at": 1790000000,
      "first_aid_xp": 141, "kills": 2, "deaths": 3, "score": -4, "deliveries": 5,
      "packs_credited": 6, "revives": 7, "matches": 8, "seconds_played": 9}],
    "bans": [{"target": "203.0.113.0/24", "reason": "flooding", "expires_at": null},
      {"target": "token:cheat", "reason": "aimbot", "expires_at": 9000000000}]})");
  const auto exported = test::run("tallyho-server", {"db", "export"}, {"TALLYHO_STORE_DB=" + path});
  EXPECT_EQ(nlohmann::json::parse(exported.out), expected);
  expected["bans"].clear();
  const auto one = run_server({"db", "export", "--db", path, "--account", "token:veteran"});
  EXPECT_EQ(nlohmann::json::parse(one.out), expected);

  EXPECT_EQ(run_server({"db", "backup", folder.file("copy.db"), "--db", path}).exit_code, 0);
  expect_bad_input({"db", "backup", path, "--db", path}, "already exists");

  EXPECT_EQ(run_server({"db", "forget", "token:veteran", "--db", path}).exit_code, 0);
  EXPECT_EQ(run_server({"db", "forget", "token:veteran", "--db", path}).exit_code, 1);
  expect_bad_input({"db", "forget", "médic", "--db", path}, "is not an account");
  EXPECT_EQ(stored_xp(path, "token:veteran"), 0);
  EXPECT_EQ(stored_xp(folder.file("copy.db"), "token:veteran"), 141);
}

TEST(DbCommand, NeverMakesADatabase) {
  const test::TempFolder folder;
  const std::string path = folder.file("new/profiles.db");
  expect_bad_input({"db", "export"}, "tallyho-data/profiles.db: there is no such database");
  expect_bad_input({"db", "backup", folder.file("copy"), "--db", path}, "no such database");
  expect_bad_input({"db", "forget", "token:a", "--db", path}, "no such database");
  EXPECT_TRUE(std::filesystem::is_empty(folder.path()));
}

}  // namespace
}  // namespace tallyho::store
