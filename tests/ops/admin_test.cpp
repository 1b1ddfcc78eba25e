#include <csignal>

#include <gmock/gmock.h>

#include "server/store/profile.hpp"
#include "shared/util/text.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

using protocol::Reason;
using ::testing::HasSubstr;
using ::testing::Not;

http::Response post_command(const ServerProcess& server, const std::string& action,
                            const std::string& body) {
  return server.post("/api/v1/admin/" + action, body, server.token());
}

/// Asks again for as long as the answer is still being made.
http::Response await_get(const ServerProcess& server, const std::string& path,
                         const std::string& token) {
  http::Response answer = server.get(path, token);
  while (answer.status == http::accepted) answer = server.get(path, token);
  return answer;
}

TEST(Admin, EveryRouteNeedsTheToken) {
  const ServerProcess server({}, {"TALLYHO_HTTP_ADMIN_TOKEN=open-sesame"});
  for (const char* token : {"", "open", "open-sesame2", "OPEN-SESAME"}) {
    for (const char* path :
         {"/api/v1/admin/status", "/api/v1/admin/bans", "/live/scene", "/live/level"}) {
      EXPECT_EQ(server.get(path, token).status, 401) << path;
      EXPECT_EQ(await_get(server, path, "open-sesame").status, 200) << path;
    }
    for (const std::string_view action : names_of(ops::AdminAction{})) {
      EXPECT_EQ(server.post("/api/v1/admin/" + std::string(action), "{}", token).status, 401);
    }
  }
  const Outcome refused =
      run("tallyho-server", {"admin", "drain", "--http", server.http_address(), "--token", "no"});
  EXPECT_EQ(refused.exit_code, 2);
  EXPECT_THAT(refused.err, HasSubstr("token"));
  EXPECT_THAT(server.err(), Not(HasSubstr("sesame")));
  EXPECT_THAT(server.err(), Not(HasSubstr("Admin:")));
}

TEST(Admin, ABadOrderIsRefusedWithItsCause) {
  struct Case {
    std::string action;
    std::string body;
    int status;
    std::string cause;
  };
  const std::vector<Case> cases{
      {"say", "{", 400, "not a JSON object"},
      {"say", std::string(4000, '['), 400, "not a JSON object"},
      {"say", "{\"text\":\"\xFF\"}", 400, "not a JSON object"},
      {"say", "{}", 400, "text: is missing"},
      {"say", R"({"text":3})", 400, "text: expected a string"},
      {"say", R"({"text":" \n"})", 400, "text: is empty"},
      {"say", R"({"text":")" + std::string(201, 'a') + "\"}", 400, "longer than 200 bytes"},
      {"kick", R"({"player":-1})", 400, "player: expected a whole number"},
      {"kick", R"({"player":18446744073709551615})", 400, "player: expected a whole number"},
      {"kick", R"({"player":0,"raeson":"x"})", 400, "unknown field 'raeson'"},
      {"kick", R"({"player":"a \"b\""})", 404, "no player"},
      {"ban", "{}", 400, "either a player or a target"},
      {"ban", R"({"target":"10.0.0.0/33"})", 400, "is not an account"},
      {"ban", R"({"target":"10.0.0.1","minutes":null})", 400, "minutes: expected"},
      {"unban", R"({"target":"10.0.0.1"})", 404, "no ban"},
      {"map", R"({"map":"../farm"})", 404, "the rotation is farm"}};
  const ServerProcess server;
  for (const auto& [action, body, status, cause] : cases) {
    const http::Response response = post_command(server, action, body);
    EXPECT_EQ(response.status, status) << body;
    EXPECT_THAT(json_of(response)["error"].get<std::string>(), HasSubstr(cause));
  }
  EXPECT_THAT(server.err(), Not(HasSubstr("Admin:")));
}

TEST(Admin, SaysMutesAndKicks) {
  const ServerProcess server;
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  EXPECT_THAT(server.admin({"status"}).out,
              ::testing::ContainsRegex("0  \"ada\".*127.0.0.1:.*key:"));
  EXPECT_EQ(server.admin({"say", "good morning"}).exit_code, 0);
  EXPECT_TRUE(ada.hears("good morning"));

  EXPECT_EQ(server.admin({"mute", "ada"}).out, "muted 0 \"ada\"\n");
  ada.say("first");
  EXPECT_TRUE(ada.hears("Not sent: you are muted."));
  EXPECT_EQ(server.admin({"unmute", "0"}).exit_code, 0);
  ada.say("second");
  EXPECT_TRUE(ada.hears("second"));

  EXPECT_EQ(server.admin({"kick", "ada", "--reason", "bedtime"}).exit_code, 0);
  EXPECT_EQ(ada.goodbye().reason, Reason::kicked);
  EXPECT_EQ(ada.goodbye().text, "bedtime");
  EXPECT_TRUE(server.logs("Admin: kicked 0 \"ada\": \"bedtime\""));
}

TEST(Admin, ANameCannotStandInForAnotherPlayer) {
  const ServerProcess server;
  IdleClient impostor(server, "1");
  ASSERT_TRUE(impostor.joins());
  IdleClient twin(server, "twin");
  ASSERT_TRUE(twin.joins());
  IdleClient other_twin(server, "twin");
  ASSERT_TRUE(other_twin.joins());
  EXPECT_EQ(server.admin({"kick", "twin (2)"}).out, "kicked 2 \"twin (2)\"\n");
  EXPECT_EQ(server.admin({"kick", "1"}).out, "kicked 1 \"twin\"\n");
  EXPECT_THAT(server.admin({"ban", "player 1"}).out, HasSubstr("(\"player 1\") for good"));
}

TEST(Admin, AMuteOutlastsAChangeOfMapAndARestart) {
  const TempFolder folder;
  const auto identity = crypto::KeyPair::generate();
  const auto flags = on_small_map({"store.db=" + folder.file("db")});
  std::optional<ServerProcess> server(flags);
  IdleClient ada(*server, "ada", identity);
  ASSERT_TRUE(ada.joins());
  EXPECT_EQ(server->admin({"mute", "ada"}).exit_code, 0);
  ada.leave();
  EXPECT_EQ(server->admin({"map", "clinic"}).exit_code, 0);
  for (const bool restarts : {false, true}) {
    if (restarts) {
      server->stop();
      server.emplace(flags);
    }
    IdleClient back(*server, "another name", identity);
    ASSERT_TRUE(back.joins());
    back.say("hello");
    EXPECT_TRUE(back.hears("Not sent: you are muted."));
    back.leave();
  }
  EXPECT_THAT(server->admin({"bans"}).out, HasSubstr("as \"ada\"  muted"));
  EXPECT_EQ(server->admin({"unmute", store::key_account(identity.public_key)}).exit_code, 0);
  EXPECT_EQ(server->admin({"bans"}).out, "");
}

TEST(Admin, ABanHasTheNameOfOneWhoHasLeftAndIsShortenedOnlyWhenTold) {
  const ServerProcess server(on_small_map());
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  ada.leave();
  ASSERT_TRUE(server.logs("Disconnect: "));
  const std::string account =
      json_of(server.get("/api/v1/admin/status", server.token()))["recent"][0]["account"];
  EXPECT_EQ(server.admin({"ban", account}).exit_code, 0);
  EXPECT_THAT(server.admin({"ban", account, "--minutes", "1"}).out,
              HasSubstr("stays banned for good"));
  EXPECT_EQ(server.admin({"bans"}).out, account + "  for good  \"\"  as \"ada\"\n");
  EXPECT_EQ(server.admin({"ban", account, "--minutes", "1", "--replace"}).exit_code, 0);
  EXPECT_THAT(server.admin({"bans"}).out, HasSubstr("  until "));
}

TEST(Admin, NamedTokensHaveTheirRightsAndAreLoggedAndCanBeRevoked) {
  const TempFolder folder;
  const std::string file = folder.write(
      "tokens", "# Moderators\r\nada:full:first-secret\r\ngrafana:read:second-secret\r\n");
  const ServerProcess server(on_small_map({"http.admin_tokens_file=" + file, "log.format=json"}));
  const auto say = [&](const char* token) {
    return server.post("/api/v1/admin/say", R"({"text":"hi"})", token).status;
  };
  EXPECT_EQ(say("first-secret"), 200);
  EXPECT_TRUE(server.logs(R"x((by ada)","event":"admin","action":"say","by":"ada",)x"
                          R"("from":"127.0.0.1","text":"hi"})"));
  for (const char* path : {"/api/v1/admin/status", "/api/v1/admin/bans", "/live/scene"})
    EXPECT_EQ(server.get(path, "second-secret").status, 200);
  for (const std::string_view action : names_of(ops::AdminAction{})) {
    if (action == "bans") continue;
    EXPECT_EQ(server.post("/api/v1/admin/" + std::string(action), "{}", "second-secret").status,
              403);
  }

  folder.write("tokens", "ada:third-secret");
  EXPECT_THAT(server.post("/api/v1/admin/reload", "", "first-secret").body,
              HasSubstr("entry 1 is not NAME:read:TOKEN"));
  folder.write("tokens", "ada:full:third-secret");
  EXPECT_EQ(server.post("/api/v1/admin/reload", "", "first-secret").status, 200);
  EXPECT_EQ(say("third-secret"), 200);
  for (int guess = 0; guess < 50; ++guess) EXPECT_EQ(say("first-secret"), 401);
  EXPECT_TRUE(server.logs("Wrong_Token: from 127.0.0.1 for /api/v1/admin/say"));
  EXPECT_LT(server.count_logged("Wrong_Token"), 50);
  EXPECT_THAT(server.err(), Not(testing::AnyOf(HasSubstr("-secret"), HasSubstr("#token"))));
}

TEST(Admin, ABanExpelsAndKeepsOutUntilItIsLifted) {
  const ServerProcess server;
  const auto identity = crypto::KeyPair::generate();
  const std::string account = store::key_account(identity.public_key);
  IdleClient ada(server, "ada", identity);
  ASSERT_TRUE(ada.joins());
  EXPECT_EQ(server.admin({"ban", "ada", "--minutes", "5", "--reason", "cheating"}).exit_code, 0);
  EXPECT_EQ(ada.goodbye().reason, Reason::banned);
  EXPECT_THAT(IdleClient(server, "eve", identity).goodbye().text, HasSubstr("minutes: cheating"));
  EXPECT_THAT(server.admin({"bans"}).out, HasSubstr(account + "  until "));

  EXPECT_EQ(server.admin({"unban", account}).exit_code, 0);
  IdleClient back(server, "ada", identity);
  EXPECT_TRUE(back.joins());

  EXPECT_EQ(server.admin({"ban", "127.0.0.0/8"}).exit_code, 0);
  EXPECT_EQ(back.goodbye().reason, Reason::banned);
  EXPECT_EQ(
      server.admin({"bans", "--json"}).out,
      R"({"bans":[{"expires_at":null,"name":"","reason":"","target":"127.0.0.0/8"}],"mutes":[]})"
      "\n");
}

TEST(Admin, EverybodyHearsThatABannedPlayerHasLeft) {
  const ServerProcess server;
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  IdleClient bob(server, "bob");
  ASSERT_TRUE(bob.joins());
  EXPECT_EQ(server.admin({"ban", "ada"}).exit_code, 0);
  bool heard = false;
  // The scoreboard loses her in the same message.
  EXPECT_TRUE(bob.until([&] {
    heard = heard || std::ranges::count(bob.client().events(), EventType::left, &Event::type) == 1;
    return bob.client().scoreboard().standings.size() == 1;
  }));
  EXPECT_TRUE(heard);
}

TEST(Admin, ChangesTheMapAndTheLiveViewsPlan) {
  const ServerProcess server({"--map", "farm," + project_file("tests/scenarios/yard.map")});
  const auto plan = [&] {
    return json_of(await_get(server, "/live/level", server.token()))["plan"];
  };
  const auto farm = plan();
  EXPECT_EQ(server.admin({"map", "yard"}).exit_code, 0);
  ASSERT_TRUE(eventually([&] { return json_of(server.get("/api/v1/status"))["map"] == "yard"; }));
  EXPECT_NE(plan(), farm);
}

TEST(Admin, DrainingRefusesNewPlayersAndEndsWithTheLastPlayer) {
  ServerProcess server;
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  EXPECT_EQ(server.get("/readyz").status, 200);
  EXPECT_EQ(server.admin({"drain"}).exit_code, 0);
  EXPECT_EQ(IdleClient(server, "late").goodbye().reason, Reason::restarting);
  EXPECT_EQ(server.get("/readyz").status, 503);
  EXPECT_EQ(server.get("/healthz").status, 200);
  ada.leave();
  EXPECT_EQ(server.finish().exit_code, 0);
}

TEST(Admin, DrainingEndsWithTheMatch) {
  ServerProcess server({"--set", "match.time_limit_ms=1000", "--set", "match.scoreboard_ms=100"});
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  EXPECT_EQ(post_command(server, "drain", "").status, 200);
  EXPECT_EQ(ada.goodbye().reason, Reason::restarting);
  const Outcome outcome = server.finish();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err.substr(outcome.err.rfind("Match_End")), Not(HasSubstr("Map:")));
}

TEST(Admin, DrainingDoesNotWaitForSpectators) {
  ServerProcess server(on_small_map());
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  ada.client().choose(Team::spectator, PlayerClass::soldier);
  ASSERT_TRUE(ada.until([&] { return server.count_logged("to spectator") > 0; }));
  EXPECT_EQ(server.admin({"drain"}).exit_code, 0);
  EXPECT_EQ(ada.goodbye().reason, Reason::restarting);
  EXPECT_EQ(server.finish().exit_code, 0);
}

TEST(Admin, DrainingAnEmptyServerIsAnsweredBeforeItExits) {
  ServerProcess server;
  EXPECT_EQ(server.admin({"drain"}).out, "draining\n");
  EXPECT_EQ(server.finish().exit_code, 0);
}

TEST(Operations, SigtermSavesTellsClientsAndExitsCleanly) {
  const TempFolder folder;
  ServerProcess server({"--db", folder.file("profiles.db")});
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.joins());
  // Time played is counted each second, and is still only in memory when the signal comes.
  const Tick joined = ada.client().world().tick();
  ASSERT_TRUE(ada.until([&] { return ada.client().world().tick() > joined + 64; }));
  server.signal(SIGTERM);
  EXPECT_EQ(ada.goodbye().reason, Reason::restarting);
  EXPECT_EQ(server.finish().exit_code, 0);
  EXPECT_THAT(run("tallyho-server", {"db", "export", "--db", folder.file("profiles.db")}).out,
              ::testing::ContainsRegex("\"seconds_played\": ?[1-9]"));
}

}  // namespace
}  // namespace tallyho::test
