#include "tests/game/scene.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::game {
namespace {

using Phases = SceneTest;

TEST_F(Phases, WarmUpLastsUntilSomeonePlays) {
  const Slot ada = join({"ada", Team::spectator});
  run(10 * second);
  EXPECT_EQ(match().phase(), Phase::warm_up);
  EXPECT_FALSE(match().phase_end());
  match().choose(ada, red, PlayerClass::soldier);
  EXPECT_EQ(match().phase(), Phase::play);
  EXPECT_EQ(match().phase_end(), 610 * second);
}

TEST_F(Phases, TenMinutesOfPlayThenTenSecondsOfScoreboardDisturbNobody) {
  const Slot ada = join({"ada"});
  run(600 * second - 1);
  EXPECT_EQ(match().phase(), Phase::play);
  run(1);
  EXPECT_EQ(match().phase(), Phase::scoreboard);
  EXPECT_EQ(last(EventType::phase_changed).team, Team::spectator) << "a draw";
  EXPECT_EQ(run_until([&] { return match().wants_next_arena(); }), 10 * second);
  run(second);
  EXPECT_TRUE(match().wants_next_arena());
  EXPECT_EQ(player(ada).interventions.count, 0);
}

TEST_F(Phases, FirstToAHundredWinsAndTheResultStands) {
  const Slot ada = soldier(blue, {0, 0, 0});
  command(ada).input.buttons = bit_of(Button::fire);
  for (int kills = 0; kills < 100; ++kills) {
    ASSERT_EQ(match().phase(), Phase::play);
    const Slot victim = soldier(red, {300, 0, 0}, 1);
    run(second / 8);
    leave(victim);
  }
  EXPECT_EQ(match().phase(), Phase::scoreboard);
  EXPECT_EQ(last(EventType::phase_changed).team, blue);
  const Slot late = soldier(red, {300, 0, 0}, 1);
  run(second);
  EXPECT_EQ(health(late), 1);
  EXPECT_EQ(match().team_score(blue), 100);
}

TEST_F(Phases, TheNextMapKeepsPlayersAndXpAndNothingElse) {
  const Slot ada = medic(red, {0, 0, 0}, 100, 30);
  const Slot bob = soldier(red, {70, 0, 0}, 80);
  const Slot down = soldier(blue, {0, 300, 0}, 0);
  const Slot watcher = join({"cy", Team::spectator});
  for (int i = 0; i < 2; ++i) {
    press(ada, Button::special);
    run(second / 2);
  }
  ASSERT_EQ(score(ada), 1);
  ASSERT_EQ(match().bodies().size(), 1U);

  yard.spawns = {{{.position = {0, -300, 0}}}};
  match().change_arena(prepare_arena(yard, settings));
  EXPECT_EQ(match().phase(), Phase::play);
  EXPECT_EQ(match().phase_end(), match().tick() + Tick{600} * second);
  EXPECT_EQ(match().team_score(red), 0);
  EXPECT_TRUE(match().bodies().empty());
  EXPECT_EQ(match().animals().fox_count(), settings.animals.foxes);
  EXPECT_EQ(score(ada), 0);
  EXPECT_EQ(xp(ada), 31);
  EXPECT_EQ(player(ada).state.first_aid_level, 1);
  EXPECT_EQ(charge_of(player(ada).state, settings.sim), 1);
  EXPECT_EQ(health(down), 100);
  EXPECT_EQ(player(watcher).state.life, Life::spectating);
  for (const Player& each : match().players()) {
    EXPECT_EQ(each.state.position, (Vec3{0, -300, 0}));
    EXPECT_EQ(each.interventions.latest, Intervention::map_change);
  }

  put(bob, {70, -300, 0}, 80);
  press(ada, Button::special);
  EXPECT_EQ(score(ada), 1) << "the count of packs starts again";
}

TEST_F(Phases, AFillerCommandCountsAsMissingInput) {
  const Slot ada = join({"ada"});
  command(ada).filler = true;
  run(3);
  EXPECT_EQ(player(ada).interventions.count, 3);
  EXPECT_EQ(player(ada).interventions.latest, Intervention::missing_input);
}

TEST_F(Phases, ALevelWithNoGroundCannotBePlayed) {
  require_playable(*arena());
  const auto nothing = prepare_arena({.file = "void.map"}, settings);
  EXPECT_EQ(test::error_from([&] { require_playable(*nothing); }),
            "void.map: the level has no walkable ground");
}

}  // namespace
}  // namespace tallyho::game
