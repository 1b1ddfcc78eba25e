// Settings that change while clients predict.
#include <gtest/gtest.h>

#include "tests/net/rig.hpp"

namespace tallyho::test {
namespace {

/// As the server makes a change.
void change_when_settled(Rig& rig, const SettingList& values) {
  ASSERT_TRUE(rig.run_until([&] { return rig.server.has_settled_settings(); }));
  rig.match.change_settings(values);
  rig.server.change_settings(RigOptions().net);
}

TEST(LiveSettings, PredictionStaysExactThroughChangeAfterChange) {
  Rig rig;
  rig.join({}, on_team(Team::red)).drive = masher(1, movement_buttons | bit_of(Button::fire));
  rig.join(bad_link, on_team(Team::red)).drive = masher(2, movement_buttons | bit_of(Button::fire));
  Random random(1);
  const auto any = [&](int least, int most) {
    return std::to_string(least + random.below(most - least));
  };
  for (int change = 0; change < 40; ++change) {
    change_when_settled(rig, {{"movement.speed", any(100, 600)},
                              {"movement.gravity", any(500, 1200)},
                              {"movement.jump_velocity", any(100, 350)},
                              {"abilities.vault.duration_ms", any(100, 600)},
                              {"weapons.rifle.cooldown_ms", any(0, 300)}});
    if (change == 20) rig.add(bad_link, on_team(Team::red)).drive = masher(3, movement_buttons);
    rig.run(random.chance(0.5F) ? 0 : 0.5);
  }
  rig.run(1);
  for (const TestClient& player : rig.players) {
    EXPECT_EQ(player.prediction().mispredictions, 0);
    EXPECT_EQ(player.prediction().corrections(), 0);
    EXPECT_GT(player.prediction().ticks_compared, 100);
    EXPECT_EQ(values_of(player.client->settings()), values_of(rig.match.settings().sim));
  }
}

TEST(LiveSettings, TheOtherRulesReachTheClientToo) {
  Rig rig;
  const TestClient& player = rig.join();
  change_when_settled(rig, {{"combat.friendly_fire", "true"}});
  rig.run(0.5);
  const SettingList& rules = player.client->welcome()->rules;
  EXPECT_EQ(std::ranges::count(rules, SettingList::value_type("combat.friendly_fire", "true")), 1);
}

TEST(LiveSettings, OthersAreShownRightlyUnderANewGravity) {
  Rig rig;
  TestClient& jumper = rig.join({}, on_team(Team::red));
  const TestClient& early = rig.join({}, on_team(Team::red));
  change_when_settled(rig, {{"movement.gravity", "200"}});
  const TestClient& late = rig.join({}, on_team(Team::red));
  jumper.drive = masher(4, bit_of(Button::jump));
  std::map<Tick, Vec3> path;
  rig.each_tick = [&] { path[rig.match.tick()] = rig.player(jumper).state.position; };
  rig.run(1);
  float worst = 0;
  for (int sample = 0; sample < 100; ++sample) {
    rig.run(0.05);
    for (const TestClient* watcher : {&early, &late}) {
      const client::ClientWorld& world = watcher->client->world();
      const auto tick = static_cast<Tick>(world.view_time());
      const Vec3 shown =
          world.tracks().find(jumper.client->slot())->at(static_cast<double>(tick)).pose.position;
      worst = std::max(worst, distance(shown, path.at(tick)));
    }
  }
  EXPECT_LT(worst, 8);
}

TEST(LiveSettings, AClientThatCannotBeToldIsCorrectedAndNotBlamed) {
  Rig rig;
  client::ClientOptions released;
  released.hello.capabilities = {};
  TestClient& player = rig.join(bad_link, released);
  player.drive = masher(5, movement_buttons);
  change_when_settled(rig, {{"movement.speed", "400"}});
  rig.run(3);
  EXPECT_EQ(player.prediction().mispredictions, 0);
  EXPECT_GT(player.prediction().corrections(), 20);
  EXPECT_EQ(
      std::ranges::count(player.events,
                         "The server's settings have changed. Join again for smooth movement.",
                         &Event::text),
      1);

  change_when_settled(rig, {{"movement.speed", "320"}});
  rig.run(1);
  const std::uint64_t corrections = player.prediction().corrections();
  rig.run(2);
  EXPECT_EQ(player.prediction().corrections(), corrections);
  EXPECT_EQ(player.prediction().mispredictions, 0);
}

TEST(LiveSettings, ASilentClientHoldsUpTheNextChangeOnlyBriefly) {
  Rig rig;
  TestClient& player = rig.join();
  player.drive = masher(6, movement_buttons);
  player.frozen = true;
  change_when_settled(rig, {{"movement.speed", "400"}});
  rig.run(1);
  EXPECT_FALSE(rig.server.has_settled_settings());
  change_when_settled(rig, {{"movement.speed", "500"}});
  player.frozen = false;
  rig.run(3);
  EXPECT_EQ(player.prediction().mispredictions, 0);
  EXPECT_EQ(player.client->settings().movement.speed, 500);
}

}  // namespace
}  // namespace tallyho::test
