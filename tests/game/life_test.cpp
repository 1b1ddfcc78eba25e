#include <limits>
#include <set>

#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

using Down = SceneTest;

TEST_F(Down, RespawnsWithFullHealthAtTheTeamsPointAfterTenSeconds) {
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {300, 0, 0}, 1);
  press(ada, Button::fire);
  EXPECT_EQ(player(bob).interventions.latest, Intervention::death);
  EXPECT_EQ(entity(bob)->status.health, 0);
  EXPECT_EQ(run_until(EventType::spawned), 10 * second);
  EXPECT_EQ(health(bob), 100);
  EXPECT_EQ(position(bob), (Vec3{600, -600, 0}));
  EXPECT_EQ(player(bob).interventions.latest, Intervention::respawn);
}

TEST_F(Down, CanNeitherMoveNorShoot) {
  const Slot ada = soldier(red, {0, 0, 0}, 0);
  const Slot bob = soldier(blue, {300, 0, 0});
  command(ada).input = {.forward = full_axis, .buttons = bit_of(Button::fire)};
  run(second);
  EXPECT_EQ(position(ada).x, 0);
  EXPECT_EQ(health(bob), 100);
}

TEST_F(Down, AButtonHeldThroughTheRespawnIsNoFreshPress) {
  const Slot ada = soldier(red, {0, 0, 0}, 0);
  command(ada).input.buttons = bit_of(Button::special);
  run(11 * second);
  EXPECT_EQ(health(ada), 100);
  EXPECT_EQ(count(EventType::grenade_thrown), 0);
}

TEST_F(Down, RespawnAvoidsAPointWithAnEnemyOnIt) {
  yard.spawns = {{{.position = {-600, 0, 0}}}, {{.position = {600, 0, 0}}}};
  soldier(red, {500, 0, 0});
  run(1);
  for (int i = 0; i < 20; ++i) EXPECT_EQ(position(join({"bob", blue})).x, -600);
}

TEST_F(Down, RespawnUsesEachOfTheTeamsPointsAndNoOther) {
  yard.spawns.push_back({{.position = {-600, 0, 0}}, red});
  yard.spawns.push_back({{.position = {-600, 300, 0}}});
  std::set<float> used;
  for (int i = 0; i < 50; ++i) {
    const Vec3 point = position(join({"ada", red}));
    EXPECT_EQ(point.x, -600);
    used.insert(point.y);
  }
  EXPECT_EQ(used.size(), 3U);
}

TEST_F(Down, HurtVolumesKillForNobodysScore) {
  yard.geometry.hurt_volumes.push_back({Brush{{{100, -50, 0}, {101, 50, 8}}}});
  const Slot ada = soldier(red, {0, 0, 0});
  // One tick, in which a late player catches up far enough to be through and out again.
  match().step(std::vector<UserCommand>(second, {ada, {.forward = full_axis}}));
  EXPECT_EQ(health(ada), 0);
  EXPECT_EQ(last(EventType::killed).actor, no_entity);
  EXPECT_EQ(count(EventType::scored), 0);
}

TEST_F(Down, LeavingTheWorldKills) {
  soldier(red, {900, 0, 0});
  run_until(EventType::killed);
  EXPECT_NEAR(last(EventType::killed).position.z, -64 - 512 - 8, 8);
  run(second);
  EXPECT_EQ(count(EventType::killed), 1);
}

using Revive = SceneTest;

TEST_F(Revive, RaisesATeammateAtHalfHealthForTwoScoreAndFourXp) {
  const Slot ada = medic(red, {0, 0, 0}, 100, 85);
  const Slot bob = soldier(red, {60, 0, 0}, 0);
  press(ada, Button::revive);
  EXPECT_EQ(health(bob), 50);
  EXPECT_EQ(player(bob).state.life, Life::alive);
  EXPECT_EQ(player(bob).interventions.latest, Intervention::revive);
  EXPECT_EQ(score(ada), 2);
  EXPECT_EQ(xp(ada), 89);
  run(11 * second);
  EXPECT_EQ(position(bob).x, 60) << "the respawn is off";
}

TEST_F(Revive, GivesFullHealthFromLevelThree) {
  const Slot ada = medic(red, {0, 0, 0}, 100, 90);
  const Slot bob = soldier(red, {60, 0, 0}, 0);
  press(ada, Button::revive);
  EXPECT_EQ(health(bob), 100);
}

TEST_F(Revive, RaisesOnlyTheNearest) {
  const Slot ada = medic(red, {0, 0, 0});
  soldier(red, {50, 0, 0}, 0);
  const Slot nearest = soldier(red, {-30, 0, 0}, 0);
  soldier(red, {0, 50, 0}, 0);
  press(ada, Button::revive);
  EXPECT_EQ(count(EventType::revived), 1);
  EXPECT_EQ(health(nearest), 50);
}

TEST_F(Revive, NeedsAMedicBesideADownedTeammate) {
  add_wall(20);
  const Slot ada = medic(red, {0, 0, 0});
  soldier(blue, {-30, 0, 0}, 0);
  soldier(red, {-66, 0, 0}, 0);
  soldier(red, {40, 0, 0}, 0);
  const Slot standing = soldier(red, {-40, 0, 0}, 10);
  press(ada, Button::revive);
  press(standing, Button::revive);
  EXPECT_EQ(count(EventType::revived), 0);
}

TEST_F(Revive, EarnsNothingAfterOnlySelfHarm) {
  settings.sim.weapons[Weapon::grenade].splash_damage = 100;
  settings.sim.weapons[Weapon::grenade].knockback = 0;
  const Slot ada = medic(red, {0, 0, 0});
  const Slot bob = soldier(red, {40, 0, 0});
  look(bob, 0, 90);
  press(bob, Button::special);
  run_until(EventType::killed);
  press(ada, Button::revive);
  EXPECT_EQ(health(bob), 50);
  EXPECT_EQ(xp(ada), 0);
  EXPECT_EQ(score(ada), 0);
}

TEST_F(Revive, EarnsNothingInAHurtVolumeWhateverHappenedInAnEarlierLife) {
  yard.spawns = {{{.position = {40, 0, 0}}}};
  yard.geometry.hurt_volumes.push_back({Brush{{{40, 20, 0}, {80, 60, 8}}}});
  const Slot ada = medic(red, {0, 0, 0});
  const Slot bob = soldier(red, {300, 0, 0}, 0);
  run_until(EventType::spawned);
  command(bob).input.right = -full_axis;
  run_until(EventType::killed);
  press(ada, Button::revive);
  EXPECT_EQ(count(EventType::revived), 1);
  EXPECT_EQ(xp(ada), 0);
}

using Regeneration = SceneTest;

TEST_F(Regeneration, IsThreeASecondToMaxThenTwoToTheCap) {
  const Slot ada = medic(red, {0, 0, 0}, 92);
  for (const int expected : {95, 98, 100, 102, 104, 106, 108, 110, 112, 112}) {
    const int before = health(ada);
    run(second - 1);
    EXPECT_EQ(health(ada), before);
    run(1);
    EXPECT_EQ(health(ada), expected);
  }
}

TEST_F(Regeneration, IsOnlyForLivingMedics) {
  const Slot ada = medic(red, {0, 0, 0}, 0);
  const Slot bob = soldier(red, {0, 0, 0}, 50);
  run(5 * second);
  EXPECT_EQ(health(ada), 0);
  EXPECT_EQ(health(bob), 50);
}

using Xp = SceneTest;

TEST_F(Xp, RestoredFromElsewhereTakesEffectInSilence) {
  const Slot ada = medic(red, {0, 0, 0}, 100, 10);
  match().restore(ada, {{45}});
  EXPECT_EQ(xp(ada), 55);
  EXPECT_EQ(player(ada).state.first_aid_level, 2);
  EXPECT_EQ(player(ada).interventions.latest, Intervention::level_up);
  EXPECT_EQ(count(EventType::xp_gained) + count(EventType::level_up), 0);
  match().restore(ada, {{std::numeric_limits<int>::max()}});
  EXPECT_EQ(xp(ada), std::numeric_limits<int>::max());
  EXPECT_EQ(player(ada).standing.skills[0].level, 4);
}

}  // namespace
}  // namespace tallyho::game
