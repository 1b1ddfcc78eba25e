#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

using ChangingSettings = SceneTest;
using EvenTeams = SceneTest;

TEST_F(ChangingSettings, AStepKeepsTheSettingsThatItsClientHad) {
  const Slot early = soldier(red, {-600, -100, 0});
  const Slot late = soldier(red, {-600, 100, 0});
  match().change_settings({{"movement.speed", "400"}});
  command(early).input.forward = command(late).input.forward = full_axis;
  command(late).has_earlier_settings = true;
  run(second);
  EXPECT_NEAR(player(early).state.velocity.x, 400, 1);
  EXPECT_NEAR(player(late).state.velocity.x, 320, 1);
}

TEST_F(ChangingSettings, ThrownThingsFallByTheNewGravity) {
  const Slot thrower = medic(red, {0, 0, 0});
  match().change_settings({{"movement.gravity", "0"}});
  press(thrower, Button::special);
  const float height = match().bodies()[0].motion.position.z;
  run(second);
  EXPECT_GT(match().bodies()[0].motion.position.z, height);
}

TEST_F(ChangingSettings, ANewMatchWorksOutLevelsAfresh) {
  const Slot veteran = medic(red, {0, 0, 0}, 100, 30);
  ASSERT_EQ(player(veteran).standing.skills[0].level, 1);
  settings.sim.skills[Skill::first_aid].level_xp = {5, 10, 15, 40};
  match().change_arena(arena(), {}, {}, std::make_shared<MatchSettings>(settings));
  EXPECT_EQ(player(veteran).standing.skills[0].level, 3);
  EXPECT_EQ(player(veteran).state.first_aid_level, 3);
}

TEST_F(EvenTeams, ANewMatchMovesTheLatestOfTheLargerTeam) {
  std::vector<Slot> slots;
  slots.reserve(5);
  for (int i = 0; i < 5; ++i) slots.push_back(join({"red", red}));
  const Slot watcher = join({"watcher", Team::spectator});
  match().change_arena(arena(), slots);
  for (std::size_t i = 0; i < slots.size(); ++i) {
    EXPECT_EQ(player(slots[i]).team(), i < 3 ? red : blue) << i;
    EXPECT_TRUE(player(slots[i]).is_loading());
  }
  EXPECT_EQ(player(watcher).team(), Team::spectator);
}

TEST_F(EvenTeams, CanBeTurnedOff) {
  set({"match.even_teams=false"});
  for (int i = 0; i < 3; ++i) join({"red", red});
  match().change_arena(arena());
  EXPECT_EQ(std::ranges::count(match().players(), red, &Player::team), 3);
}

}  // namespace
}  // namespace tallyho::game
