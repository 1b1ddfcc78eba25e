#include <csignal>

#include <gmock/gmock.h>

#include "client-stub/tools/netsim/udp_socket.hpp"
#include "protocol/crypto/primitives.hpp"
#include "protocol/token/token.hpp"
#include "server/store/database.hpp"
#include "server/store/profile.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/runtime/client_group.hpp"

namespace tallyho::test {
namespace {

using protocol::Reason;
using testing::HasSubstr;
using testing::Not;

Outcome failed_start(std::vector<std::string> flags) {
  flags.insert(flags.begin(), {"--bind", "127.0.0.1", "--port", "0", "--http", "off"});
  return run("tallyho-server", std::move(flags));
}

std::optional<Reason> refusal_of(const ServerProcess& server,
                                 const client::ClientOptions& options) {
  ClientGroup clients;
  const auto& ended = clients.join(server, options).client->ended();
  return ended ? std::optional(ended->reason) : std::nullopt;
}

TEST(Serve, EitherSignalTellsTheClientsAndExitsCleanly) {
  for (const int signal : {SIGINT, SIGTERM}) {
    ServerProcess server;
    ClientGroup clients;
    const client::Client& client = *clients.join(server).client;
    server.signal(signal);
    ASSERT_TRUE(clients.play_until([&] { return client.ended().has_value(); }));
    EXPECT_EQ(client.ended()->reason, Reason::restarting);
    EXPECT_EQ(server.finish().exit_code, 0);
  }
}

TEST(Serve, LogsAJoinThatFails) {
  const ServerProcess server;
  client::ClientOptions options;
  options.connection.server_key = crypto::KeyPair::generate().public_key;
  ClientGroup clients;
  EXPECT_TRUE(clients.join(server, options).client->ended());
  EXPECT_TRUE(server.logs("Join_Failed: from 127.0.0.1:"));
}

TEST(Serve, AfterAStallItSkipsAheadAndItsClientsAgreeAgain) {
  ServerProcess server;
  ClientGroup clients;
  ClientGroup::Member& member = clients.join(server);
  member.drive = [] { return Input{.forward = full_axis, .yaw = 1000}; };
  server.signal(SIGSTOP);
  clients.play_until([&] { return member.client->world().predictor().pending() > 64; });
  server.signal(SIGCONT);
  const client::PredictionStats& stats = member.client->stats().prediction;
  EXPECT_TRUE(clients.play_until(
      [&, before = stats.ticks_compared] { return stats.ticks_compared > before + 100; }));
  EXPECT_EQ(stats.mispredictions, 0);
  EXPECT_TRUE(server.logs("the server stalled, and has skipped"));
}

TEST(Serve, MapsRotateWithEverybodyStillConnectedAndABrokenOneIsSkipped) {
  const TempFolder folder;
  const std::string yard = project_file("tests/scenarios/yard.map");
  const std::string doomed = folder.write("doomed.map", read_file(yard, mebibyte));
  ServerProcess server({"--map", "farm," + doomed + "," + yard, "--set", "match.time_limit_ms=1000",
                        "--set", "match.scoreboard_ms=100"});
  folder.write("doomed.map", "{ broken");
  ClientGroup clients;
  const client::Client& client = *clients.join(server).client;
  for (const char* name : {"yard", "farm"}) {
    ASSERT_TRUE(clients.play_until([&] { return client.playing() && client.level().name == name; }))
        << server.err();
  }
  EXPECT_EQ(client.stats().prediction.mispredictions, 0);
  EXPECT_THAT(server.err(), HasSubstr("skipping a map: " + doomed + ":1: "));
}

TEST(Serve, WhatStopsAStartIsNamed) {
  const TempFolder folder;
  const auto expect = [](const Outcome& outcome, int exit_code, const std::string& message) {
    EXPECT_EQ(outcome.exit_code, exit_code) << outcome.err;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  };
  const client::UdpSocket taken;
  expect(failed_start({"--port", std::to_string(taken.address().port)}), 3,
         to_string(taken.address()) + ": Address already in use");
  expect(failed_start({"--map", "farm," + folder.write("b.map", "{\n\"a\" }\n")}), 2, "b.map:2: ");
  expect(failed_start({"--map", folder.write("c.map", "{ \"classname\" \"worldspawn\" }")}), 2,
         "c.map: ");
  expect(failed_start({"--set", "auth.require_token=true"}), 2, "auth.token_keys has no key");
  const std::string corrupt(5000, 'x');
  expect(failed_start({"--db", folder.write("d.db", corrupt)}), 2, "d.db");
  EXPECT_EQ(read_file(folder.file("d.db"), mebibyte), corrupt);
}

TEST(Serve, ANameOrChatStaysOneQuotedLineInBothFormats) {
  for (const std::string format : {"text", "json"}) {
    ServerProcess server({"--log-format", format});
    ClientGroup clients;
    client::Client& client = *clients.join(server).client;
    client.connection().send(protocol::Chat{"a\"\nHealth_Pack: 1 2 {} %s \x1B[1m\xFF\\"});
    ASSERT_TRUE(clients.play_until([&] { return server.err().find("Say:") != std::string::npos; }));
    const std::string quoted = format == "text" ? R"(: "a\" Health_Pack: 1 2 {} %s  [1m)"
                                                  "\xEF\xBF\xBD"
                                                  R"(\\")"
                                                  "\n"
                                                : R"(: \"a\\\" Health_Pack: 1 2 {} %s  [1m)"
                                                  "\xEF\xBF\xBD"
                                                  R"(\\\\\"","event":"chat",)";
    EXPECT_THAT(server.err(), HasSubstr(quoted));
  }
}

TEST(Serve, TheServerKeepsItsKey) {
  const TempFolder folder;
  const std::vector<std::string> flags{"--set", "server.key_file=" + folder.file("key")};
  client::ClientOptions pinned;
  pinned.connection.server_key =
      or_throw(crypto::parse_public_key(ServerProcess(flags).word_after("server key ")));
  EXPECT_EQ(refusal_of(ServerProcess(flags), pinned), std::nullopt);
  EXPECT_EQ(refusal_of(ServerProcess(), pinned), Reason::wrong_server_key);
}

TEST(Serve, APasswordMayComeFromAFileAndNeverReachesTheLog) {
  const TempFolder folder;
  ServerProcess server({},
                       {"TALLYHO_AUTH_PASSWORD_FILE=" + folder.write("password", "hunter2\r\n")});
  client::ClientOptions options;
  EXPECT_EQ(refusal_of(server, options), Reason::password);
  options.hello.password = "hunter22";
  EXPECT_EQ(refusal_of(server, options), Reason::password);
  options.hello.password = "hunter2";
  EXPECT_EQ(refusal_of(server, options), std::nullopt);
  EXPECT_THAT(server.stop().err, Not(HasSubstr("hunter2")));
}

TEST(Serve, ATokenOpensItsAccountOnlyForItsKeyAndItsTime) {
  const auto signing_key = crypto::Secret::random();
  ServerProcess server(
      {"--set", "auth.require_token=true", "--set",
       "auth.token_keys=k:" + crypto::to_hex(crypto::signing_public_key(signing_key))});
  const auto with_token = [&](int seconds_left, const crypto::Secret& signer) {
    client::ClientOptions options;
    options.hello.token = token::mint_token({"ada", "tallyho", store::unix_now() + seconds_left,
                                             options.connection.identity.public_key},
                                            signer, "k");
    return options;
  };
  EXPECT_EQ(refusal_of(server, {}), Reason::token_required);
  EXPECT_EQ(refusal_of(server, with_token(-3600, signing_key)), Reason::token_expired);
  EXPECT_EQ(refusal_of(server, with_token(3600, crypto::Secret::random())), Reason::token_invalid);
  client::ClientOptions thief;
  thief.hello.token = with_token(3600, signing_key).hello.token;
  EXPECT_EQ(refusal_of(server, thief), Reason::token_invalid);

  ClientGroup clients;
  const client::Client& first = *clients.join(server, with_token(3600, signing_key)).client;
  EXPECT_TRUE(clients.join(server, with_token(3600, signing_key)).client->playing());
  ASSERT_TRUE(clients.play_until([&] { return first.ended().has_value(); }));
  EXPECT_EQ(first.ended()->reason, Reason::replaced);
  EXPECT_THAT(server.stop().err, Not(HasSubstr(thief.hello.token)));
}

TEST(Serve, AnExpiredTokenRenewsItsOwnLiveSessionAndNoOther) {
  const auto signing_key = crypto::Secret::random();
  ServerProcess server(
      {"--set", "auth.token_keys=k:" + crypto::to_hex(crypto::signing_public_key(signing_key))});
  client::ClientOptions options;
  const auto mint = [&](const char* subject, std::int64_t expiry) {
    return token::mint_token({subject, "tallyho", expiry, options.connection.identity.public_key},
                             signing_key, "k");
  };
  {
    ClientGroup clients;
    std::int64_t expiry = 0;
    // A busy machine may need a longer token to get in at all.
    ASSERT_TRUE(std::ranges::any_of(std::array{2, 8, 24}, [&](int seconds) {
      expiry = store::unix_now() + seconds;
      options.hello.token = mint("ada", expiry);
      return clients.join(server, options).client->playing();
    }));
    ASSERT_TRUE(clients.play_until([&] { return store::unix_now() > expiry; }));
    client::ClientOptions other = options;
    other.hello.token = mint("bo", expiry);
    EXPECT_EQ(refusal_of(server, other), Reason::token_expired);
    EXPECT_TRUE(clients.join(server, options).client->playing());
  }
  EXPECT_TRUE(eventually([&] { return refusal_of(server, options) == Reason::token_expired; }));
}

TEST(Serve, ABanMadeElsewhereExpelsItsPlayerAndKeepsThemOut) {
  const TempFolder folder;
  ServerProcess server({"--db", folder.file("db")});
  const client::ClientOptions options;
  ClientGroup clients;
  const client::Client& client = *clients.join(server, options).client;
  store::Database(folder.file("db"), store::Access::serve)
      .apply({"other",
              1,
              {},
              {{{store::key_account(options.connection.identity.public_key), "poaching"}}}},
             0);
  ASSERT_TRUE(clients.play_until([&] { return client.ended().has_value(); }));
  EXPECT_EQ(client::explain(*client.ended()), "banned: for good: poaching");
  EXPECT_EQ(refusal_of(server, options), Reason::banned);
  EXPECT_EQ(refusal_of(server, {}), std::nullopt);
}

}  // namespace
}  // namespace tallyho::test
