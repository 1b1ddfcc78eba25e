#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/runtime/client_group.hpp"

namespace tallyho::test {
namespace {

using ::testing::HasSubstr;

std::string small_map() { return project_file("tests/runtime/clinic.map"); }

std::ptrdiff_t bots_among(const nlohmann::json& players) {
  return std::count_if(players.begin(), players.end(),
                       [](const nlohmann::json& player) { return player.at("bot").get<bool>(); });
}

nlohmann::json players_of(const ServerProcess& server) {
  return nlohmann::json::parse(server.get("/api/v1/status").body).at("players");
}

Outcome admin(const ServerProcess& server, std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "admin");
  arguments.insert(arguments.end(), {"--http", server.http_address(), "--token", server.token()});
  return run("tallyho-server", arguments);
}

TEST(ServedBots, AreMarkedInEveryListAndTakeNoPersonsSlot) {
  const ServerProcess server({"--map", small_map(), "--bots", "3", "--max-players", "3"});
  ASSERT_TRUE(server.logs("Bot_Join: 3 \"Bot Turnip\" on red"));
  EXPECT_EQ(bots_among(players_of(server)), 3);

  ClientGroup clients;
  const ClientGroup::Member& ada = clients.join(server);
  const auto& standings = ada.client->scoreboard().standings;
  EXPECT_EQ(standings.size(), 3U);
  for (const auto& [slot, standing] : standings)
    EXPECT_EQ(standing.bot, slot != ada.client->slot());
  EXPECT_TRUE(server.logs("Bot_Leave: "));
  EXPECT_EQ(server.metric("tallyho_bots"), 2);
  EXPECT_EQ(server.metric("tallyho_players"), 1);
  const std::string listing = admin(server, {"status"}).out;
  EXPECT_THAT(listing, HasSubstr("1 of 3 players, and bots: 2\n"));
  EXPECT_THAT(listing, HasSubstr("  bot\n"));

  for (const char* verb : {"kick", "ban", "mute"}) {
    const Outcome refused = admin(server, {verb, "Bot Turnip"});
    EXPECT_EQ(refused.exit_code, 2);
    EXPECT_THAT(refused.err, HasSubstr("is one of the server's own bots: bots.fill sets"));
  }

  for (int more = 0; more < 2; ++more) EXPECT_TRUE(clients.join(server).client->playing());
  EXPECT_EQ(bots_among(players_of(server)), 0);
}

TEST(ServedBots, PlayOnAfterAMapChangeAndLeaveRecordingsThatVerify) {
  const TempFolder folder;
  ServerProcess server({"--map", small_map(), "--bots", "4", "--record", folder.file("match.rec"),
                        "--db", folder.file("db"), "--set", "match.time_limit_ms=1000", "--set",
                        "match.scoreboard_ms=100"});
  ClientGroup clients;
  const ClientGroup::Member& ada = clients.join(server);
  ASSERT_TRUE(clients.play_until(
      [&] { return server.metric(R"(tallyho_game_events_total{type="spawned"})") >= 3 * 4; }));
  EXPECT_EQ(ada.client->stats().prediction.mispredictions, 0U);
  ada.client->leave();
  EXPECT_EQ(admin(server, {"drain"}).exit_code, 0);
  EXPECT_EQ(server.finish().exit_code, 0);

  for (const char* name : {"match.rec", "match-2.rec"}) {
    const Outcome verified = run("tallyho-server", {"verify", folder.file(name)});
    EXPECT_EQ(verified.exit_code, 0) << verified.out << verified.err;
  }
  const Outcome inspected =
      run("tallyho-server", {"inspect", folder.file("match-2.rec"), "--json"});
  EXPECT_EQ(bots_among(nlohmann::json::parse(inspected.out).at("players")), 3);
  const Outcome stored = run("tallyho-server", {"db", "export", "--db", folder.file("db")});
  EXPECT_EQ(nlohmann::json::parse(stored.out).at("profiles").size(), 1U) << stored.out;
}

}  // namespace
}  // namespace tallyho::test
