// The C API against a real server.
#include <algorithm>
#include <cmath>

#include <gtest/gtest.h>

#include "shared/util/io/clock.hpp"
#include "tests/c_api/game.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::c_api {
namespace {

std::string first_line_of(const test::Outcome& outcome) {
  return outcome.out.substr(0, outcome.out.find('\n'));
}

TEST(Live, TwoGamesMoveSeeEachOtherAndChat) {
  test::ServerProcess server({"--set", "server.name=Test farm", "--set", "net.timeout_ms=60000"});
  Game ada(server.address(),
           {.team = TALLYHO_TEAM_BLUE, .player_class = TALLYHO_CLASS_MEDIC, .name = "ada"});
  ASSERT_TRUE(ada.joins());
  Game bo(server.address(), {.team = TALLYHO_TEAM_SPECTATOR, .name = "bo"});
  ASSERT_TRUE(bo.joins());
  const auto both_play_until = [&](const std::function<bool()>& condition) {
    return bo.play_until([&] { return ada.frame(clock_seconds()) == TALLYHO_OK && condition(); });
  };
  const auto gap = [](tallyho_vec3 a, tallyho_vec3 b) { return std::hypot(a.x - b.x, a.y - b.y); };

  const tallyho_event spawn = ada.events_of(TALLYHO_EVENT_SPAWNED).at(0);
  ada.input.yaw = spawn.yaw;
  ada.input.forward = 1;
  ASSERT_TRUE(both_play_until([&] { return gap(ada.player().position, spawn.position) > 64; }));
  ada.input.forward = 0;
  EXPECT_EQ(tallyho_say(ada.client, "over\nhere", 0), TALLYHO_OK);
  ASSERT_TRUE(both_play_until([&] { return !bo.events_of(TALLYHO_EVENT_CHAT).empty(); }));
  EXPECT_STREQ(bo.events_of(TALLYHO_EVENT_CHAT)[0].text, "over here");

  EXPECT_TRUE(both_play_until([&] {
    return std::ranges::any_of(bo.entities(), [&](const tallyho_entity& seen) {
      return seen.id == ada.player().id && seen.team == TALLYHO_TEAM_BLUE &&
             seen.state == TALLYHO_CLASS_MEDIC && gap(seen.position, ada.player().position) < 1;
    });
  }));

  ASSERT_EQ(bo.standings().size(), 2U);
  EXPECT_STREQ(bo.standings()[0].name, "ada");
  EXPECT_STREQ(bo.status().server_name, "Test farm");
  EXPECT_STREQ(bo.status().level_name, "farm");
  EXPECT_GT(ada.stats().ticks_compared, 0U);
  EXPECT_EQ(ada.stats().mispredictions, 0U);

  server.stop();
  ASSERT_TRUE(ada.play_until([&] { return ada.state == TALLYHO_ENDED; }));
  EXPECT_EQ(ada.status().end_reason, TALLYHO_END_RESTARTING);
}

TEST(Live, ChoosingToSpectateIsASpawn) {
  const test::ServerProcess server;
  Game game(server.address());
  ASSERT_TRUE(game.joins());
  EXPECT_EQ(tallyho_choose(game.client, TALLYHO_TEAM_SPECTATOR, TALLYHO_CLASS_SOLDIER), TALLYHO_OK);
  ASSERT_TRUE(game.play_until([&] {
    return game.player().team == TALLYHO_TEAM_SPECTATOR &&
           (game.player().flags & TALLYHO_FLAG_SPECTATING) != 0;
  }));
  EXPECT_EQ(game.events_of(TALLYHO_EVENT_SPAWNED).size(), 2U);
}

TEST(Live, JoinsOnlyWithTheRightKeyPasswordAndToken) {
  const test::TempFolder folder;
  const std::string identity = folder.file("me.key");
  const std::string key_file = folder.file("server.key");
  const std::string signing_file = folder.file("signing.key");
  char own_key[65];
  ASSERT_EQ(tallyho_identity_key(identity.c_str(), own_key), TALLYHO_OK);
  const auto server_says = [](const std::vector<std::string>& words) {
    return first_line_of(test::run("tallyho-server", words));
  };
  const std::string key = server_says({"keygen", key_file, "--kind", "server"});
  const std::string signer = server_says({"keygen", signing_file});
  const std::string token = server_says({"token", "--key", signing_file, "--subject", "7",
                                         "--audience", "tests", "--client-key", own_key});
  const test::ServerProcess server(
      {}, {"TALLYHO_SERVER_KEY_FILE=" + key_file, "TALLYHO_AUTH_PASSWORD=open",
           "TALLYHO_AUTH_REQUIRE_TOKEN=true", "TALLYHO_AUTH_AUDIENCE=tests",
           "TALLYHO_AUTH_TOKEN_KEYS=" + signer});

  const auto end_with = [&](const char* tallyho_options::*field, const char* value) {
    tallyho_options options{.identity_file = identity.c_str(),
                            .server_key = key.c_str(),
                            .password = "open",
                            .token = token.c_str()};
    options.*field = value;
    Game game(server.address(), options);
    game.joins();
    return game.status().end_reason;
  };
  EXPECT_EQ(end_with(&tallyho_options::name, "ada"), TALLYHO_END_NONE);
  EXPECT_EQ(end_with(&tallyho_options::server_key, own_key), TALLYHO_END_WRONG_SERVER_KEY);
  EXPECT_EQ(end_with(&tallyho_options::password, "shut"), TALLYHO_END_PASSWORD);
  EXPECT_EQ(end_with(&tallyho_options::token, nullptr), TALLYHO_END_TOKEN_REQUIRED);
  EXPECT_EQ(end_with(&tallyho_options::identity_file, nullptr), TALLYHO_END_TOKEN_INVALID);
}

}  // namespace
}  // namespace tallyho::c_api
