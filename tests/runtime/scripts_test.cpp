#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "tests/runtime/client_group.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;

TEST(ServedScripts, OneThatDoesNotLoadStopsStartUpWithItsFileAndLine) {
  const TempFolder folder;
  const std::string bad = folder.write("bad.lua", "\xEF\xBB\xBF-- fine\r\nlocal = 1\r\n");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
      {{"--mode", bad}, bad + ":2: "},
      {{"--map", "farm,farm@" + bad}, bad + ":2: "},
      {{"--set", "scripts.plugins=motd," + bad}, bad + ":2: "},
      {{"--mode", "cft"}, "match.mode: 'cft' is not one of farm, tdm, ctf, or a .lua file"},
      {{"--mode", folder.file("gone.lua")}, "gone.lua"},
      {{"--mode", "ctf", "--set", "options.ctf_capture_score=many"},
       "options.ctf_capture_score: 'many'"},
      {{"--set", "weapons.bow.damge=1"}, "did you mean 'weapons.bow.damage'?"}};
  for (auto [flags, message] : cases) {
    flags.insert(flags.end(), {"--bind", "127.0.0.1", "--port", "0", "--http", "off"});
    const Outcome outcome = run("tallyho-server", flags);
    EXPECT_EQ(outcome.exit_code, 2) << message;
    EXPECT_THAT(outcome.err, HasSubstr(message));
  }
}

TEST(ServedScripts, APrintedConfigWithRowsOfItsOwnLoadsToTheSame) {
  const TempFolder folder;
  const std::string config = folder.write("a.toml", R"(
    [classes.scout]
    weapons = ["scatter", "rifle"]
    [classes.plain]
    [weapons.scatter]
    pellets = 6
    [weapons.rifle]
    damage = 21
    [skills.first_aid]
    level_xp = [1, 2, 3, 4, 5]
    [skills.luck]
    speed_factors = [1.5, 2]
    [options]
    motd = "Hello, you")");
  const std::string first = run("tallyho-server", {"--config", config, "--print-config"}).out;
  for (const char* line : {"rifle_damage = 21", "[classes.plain]", "speed_factors = [1.5, 2]",
                           "level_xp = [1, 2, 3, 4, 5]", "motd = \"Hello, you\""})
    EXPECT_THAT(first, HasSubstr(line));
  const Outcome again =
      run("tallyho-server", {"--config", folder.write("b.toml", first), "--print-config"});
  EXPECT_EQ(split(again.out, "\n").size(), split(first, "\n").size()) << again.err;
  for (const std::string_view line : split(first, "\n")) EXPECT_THAT(again.out, HasSubstr(line));
}

TEST(ServedScripts, VotesKickAPlayerAndChangeToAMapWithItsOwnMode) {
  const std::string map = project_file("tests/runtime/clinic.map");
  ServerProcess server({"--map", map + "," + map + "@tdm", "--set", "scripts.plugins=vote"});
  ClientGroup clients;
  client::Client& ada = *clients.join(server).client;
  client::Client& bob = *clients.join(server).client;
  const client::Client& cyd = *clients.join(server).client;
  const auto is_voting = [&] { return !bob.scoreboard().hud.empty(); };
  ada.say("/vote kick #" + std::to_string(cyd.slot()));
  ASSERT_TRUE(clients.play_until(is_voting));
  bob.say("/yes");
  ASSERT_TRUE(clients.play_until([&] { return cyd.ended() && !is_voting(); }));
  EXPECT_THAT(cyd.ended()->text, HasSubstr("voted out"));

  EXPECT_EQ(ada.level().mode, "farm");
  bob.say("/vote map clinic@tdm");
  ASSERT_TRUE(clients.play_until(is_voting));
  ada.say("/yes");
  EXPECT_TRUE(clients.play_until([&] { return ada.playing() && ada.level().mode == "tdm"; }));
  EXPECT_TRUE(server.logs("Script: changing the map"));
}

TEST(ServedScripts, SkillsAndValuesOutliveTheServerAndMessagesGoBothWays) {
  const TempFolder folder;
  const std::string script = folder.write("visits.lua", R"(
    tallyho.on("message", function(e)
      local player = e.player
      player:store("count", (player:load("count") or 0) + 1)
      player:add_xp("chatting", 5)
      tallyho.send(e.kind + 1, e.data .. player:load("count"), player)
    end))");
  client::ClientOptions options;
  options.connection.identity = crypto::KeyPair::generate();
  for (int visit = 1; visit <= 2; ++visit) {
    ServerProcess server({"--map", project_file("tests/runtime/clinic.map"), "--mode", script,
                          "--db", folder.file("db"), "--set", "skills.chatting.title=Chatting"});
    ClientGroup clients;
    const ClientGroup::Member& ada = clients.join(server, options);
    EXPECT_EQ(ada.standing()->skills.at(1).xp, 5 * (visit - 1));
    ada.client->send_game_message(8, as_bytes("visit "));
    ASSERT_TRUE(clients.play_until([&] { return !ada.client->game_messages().empty(); }));
    EXPECT_EQ(ada.client->game_messages()[0].kind, 9);
    EXPECT_EQ(as_text(ada.client->game_messages()[0].data), "visit " + std::to_string(visit));
    EXPECT_EQ(server.stop().exit_code, 0);
  }
  const auto exported =
      nlohmann::json::parse(run("tallyho-server", {"db", "export", "--db", folder.file("db")}).out);
  EXPECT_EQ(exported["profiles"][0]["skills"]["chatting"], 10);
  EXPECT_EQ(exported["profiles"][0]["values"]["visits.count"], 2);
}

}  // namespace
}  // namespace tallyho::test
