#include <csignal>

#include <gtest/gtest.h>

#include "tests/support/server_process.hpp"

namespace tallyho::test {
namespace {

/// Small, so that everything happens within seconds. Coops and animals are placed for it.
constexpr std::string_view paddock = R"({
"classname" "worldspawn"
{
( -500 0 0 ) ( -500 1 0 ) ( -500 0 1 ) grass 0 0 0 1 1
( 500 0 0 ) ( 500 0 1 ) ( 500 1 0 ) grass 0 0 0 1 1
( 0 -400 0 ) ( 0 -400 1 ) ( 1 -400 0 ) grass 0 0 0 1 1
( 0 400 0 ) ( 1 400 0 ) ( 0 400 1 ) grass 0 0 0 1 1
( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) grass 0 0 0 1 1
( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) grass 0 0 0 1 1
}
}
{
"classname" "info_player_deathmatch"
"origin" "-350 0 24"
}
{
"classname" "info_player_deathmatch"
"origin" "350 0 24"
}
)";

TEST(ServedPlayBots, HerdFightAndHealWithNoMisprediction) {
  const TempFolder folder;
  const ServerProcess server({"--map", folder.write("paddock.map", paddock), "--set",
                              "animals.fox_harmless_ms=0", "--set", "combat.respawn_ms=3000",
                              "--set", "match.score_limit=1000"});
  Process bots(server.client_command(
      {"bots", "--behaviour", "play", "--count", "12", "--seconds", "600", "--latency", "60"}));
  for (const std::string_view line :
       {"for red", "for blue", "Chicken_Lost:", "Kill:", "Health_Pack:", "Revive:"}) {
    ASSERT_TRUE(server.logs(line)) << line << " is not in\n" << server.err() << bots.err();
  }
  bots.signal(SIGTERM);
  const Outcome outcome = bots.finish();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  EXPECT_NE(outcome.out.find(R"("connected":12,)"), std::string::npos) << outcome.out;
  EXPECT_NE(outcome.out.find(R"("mispredictions":0,)"), std::string::npos) << outcome.out;
}

}  // namespace
}  // namespace tallyho::test
