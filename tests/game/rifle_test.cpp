#include <limits>

#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

using Rifle = SceneTest;

TEST_F(Rifle, TakesFifteenHealthEveryEighthOfASecond) {
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {700, 0, 0});
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 85);
  EXPECT_TRUE(entity(ada)->pose.firing);
  command(ada).input.buttons = bit_of(Button::fire);
  EXPECT_EQ(run_until(EventType::damaged), second / 8);
  EXPECT_EQ(health(bob), 70);
}

TEST_F(Rifle, IsCarriedByMedicsToo) {
  const Slot ada = medic(red, {0, 0, 0});
  const Slot bob = soldier(blue, {300, 0, 0});
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 85);
}

TEST_F(Rifle, HitsOnlyTheNearestLivingEnemy) {
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot far = soldier(blue, {400, 0, 0});
  const Slot near = soldier(blue, {300, 0, 0});
  const Slot behind = soldier(blue, {-100, 0, 0});
  const Slot teammate = soldier(red, {100, 0, 0});
  soldier(blue, {200, 0, 0}, 0);
  press(ada, Button::fire);
  EXPECT_EQ(health(near), 85);
  for (const Slot slot : {ada, far, behind, teammate}) EXPECT_EQ(health(slot), 100);
}

TEST_F(Rifle, IsStoppedByAWall) {
  add_wall(100);
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {300, 0, 0});
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 100);
}

TEST_F(Rifle, PassesBesideTheHullAndOverACrouch) {
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {200, 15.5F, 0});
  const Slot crouching = soldier(blue, {300, 0, 0});
  const Slot grazed = soldier(blue, {400, 14.5F, 0});
  command(crouching).input.buttons = bit_of(Button::crouch);
  run(second / 2);
  press(ada, Button::fire);
  EXPECT_EQ(last(EventType::damaged).target, grazed);
}

TEST_F(Rifle, KillScoresOne) {
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {300, 0, 0});
  command(ada).input.buttons = bit_of(Button::fire);
  run(2 * second);
  EXPECT_EQ(count(EventType::damaged), 7);
  EXPECT_EQ(last(EventType::damaged).value, 10);
  EXPECT_EQ(count(EventType::killed), 1);
  EXPECT_EQ(player(bob).state.life, Life::down);
  EXPECT_EQ(player(bob).standing.deaths, 1);
  EXPECT_EQ(player(ada).standing.kills, 1);
  EXPECT_EQ(score(ada), 1);
  EXPECT_EQ(match().team_score(red), 1);
  EXPECT_EQ(match().team_score(blue), 0);
}

TEST_F(Rifle, ShotsInOneTickBothLand) {
  const Slot ada = soldier(red, {0, 0, 0}, 15);
  const Slot bob = soldier(blue, {300, 0, 0}, 15);
  look(bob, 180);
  command(bob).input.buttons = bit_of(Button::fire);
  press(ada, Button::fire);
  EXPECT_EQ(health(ada), 0);
  EXPECT_EQ(health(bob), 0);
}

TEST_F(Rifle, FriendlyFireHurtsButNeverScores) {
  settings.combat.friendly_fire = true;
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(red, {300, 0, 0}, 15);
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 0);
  EXPECT_EQ(score(ada), 0);
}

TEST_F(Rifle, EachOfSeveralCommandsInATickHasItsOwnAim) {
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot ahead = soldier(blue, {300, 0, 0});
  const Slot left = soldier(blue, {0, 300, 0});
  std::vector<UserCommand> commands(10, {ada, {.yaw = from_degrees(180)}});
  commands[0].input = {.buttons = bit_of(Button::fire)};
  commands[8].input = {.yaw = quarter_turn, .buttons = bit_of(Button::fire)};
  match().step(commands);
  EXPECT_EQ(health(ahead), 85);
  EXPECT_EQ(health(left), 85);
}

/// Bob runs across Ada's view at 5 units a tick.
class Rewind : public SceneTest {
 protected:
  static constexpr int tick = rewind_steps_per_tick;

  void start_running() {
    settings.sim.weapons[Weapon::rifle].damage = 1;
    ada = soldier(red, {0, 0, 0});
    bob = soldier(blue, {500, -500, 0});
    look(bob, 90);
    command(bob).input.forward = full_axis;
    run(second);
  }

  /// Ada shoots along +X, through a spot this far behind the back of Bob's hull.
  bool hits(float behind, int rewind) {
    run(second / 8);
    put(ada, {0, position(bob).y + 5 - 15 - behind, 0}, 100);
    command(ada).rewind = rewind;
    const int before = health(bob);
    press(ada, Button::fire);
    return health(bob) < before;
  }

  Slot ada = 0;
  Slot bob = 0;
};

TEST_F(Rewind, JudgesAShotWhereTheTargetWasSeen) {
  start_running();
  EXPECT_TRUE(hits(-1, 0));
  EXPECT_FALSE(hits(1, 0));
  EXPECT_TRUE(hits(49, 10 * tick));
  EXPECT_FALSE(hits(51, 10 * tick));
  EXPECT_FALSE(hits(-1, 10 * tick));
}

TEST_F(Rewind, InterpolatesBetweenTicks) {
  start_running();
  EXPECT_TRUE(hits(52, 10 * tick + tick / 2));
  EXPECT_FALSE(hits(53, 10 * tick + tick / 2));
}

TEST_F(Rewind, ForgedMomentsStayWithinAQuarterOfASecond) {
  start_running();
  for (const int forged : {16 * tick, 17 * tick, std::numeric_limits<int>::max()}) {
    EXPECT_TRUE(hits(79, forged));
    EXPECT_FALSE(hits(81, forged));
  }
  EXPECT_TRUE(hits(-1, std::numeric_limits<int>::min()));
}

TEST_F(Rewind, BoundIsNotRoundedUpToATick) {
  settings.combat.max_rewind_ms = 100;
  start_running();
  EXPECT_TRUE(hits(31, 16 * tick));
  EXPECT_FALSE(hits(33, 16 * tick));
}

TEST_F(Rewind, CountsTicksInWhichTheTargetTookNoStep) {
  start_running();
  put(ada, {0, position(bob).y - 16, 0}, 100);
  for (int i = 0; i < 8; ++i) match().step({});
  const UserCommand shot{ada, {.buttons = bit_of(Button::fire)}, 10 * tick};
  match().step({&shot, 1});
  EXPECT_EQ(health(bob), 99);
}

TEST_F(Rewind, NeverCrossesATeleport) {
  yard.geometry.teleporters.push_back({{{{400, 20, 0}, {600, 40, 64}}}, {-500, 300, 0}});
  start_running();
  run_until(EventType::teleported);
  command(ada).rewind = 2 * tick;
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 100);
  EXPECT_EQ(entity(bob)->status.warps, 3) << "the spawn, the placing and the teleport";
}

TEST_F(Rewind, NeverCrossesARespawn) {
  settings.combat.respawn_ms = 50;
  ada = soldier(red, {0, 0, 0});
  bob = soldier(blue, {300, 0, 0}, 15);
  run(second);
  command(ada).rewind = 16 * tick;
  command(ada).input.buttons = bit_of(Button::fire);
  run(second / 2);
  EXPECT_EQ(count(EventType::damaged), 1);
  EXPECT_EQ(health(bob), 100);
}

TEST_F(Rewind, NeverCrossesARevive) {
  ada = soldier(red, {0, 0, 0});
  bob = soldier(blue, {300, 0, 0});
  const Slot cy = medic(blue, {300, 100, 0});
  match().place(bob, {300, 0, 0}, {0, 400, 0}, 0);
  run(14);
  press(cy, Button::revive);
  command(ada).rewind = 16 * tick;
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 50);
}

TEST_F(Rewind, NeverReachesWhoeverHadTheSlotBefore) {
  ada = soldier(red, {0, 0, 0});
  bob = soldier(blue, {300, 0, 0});
  run(second);
  leave(bob);
  const Slot behind = 9;
  match().join(behind, {"di", blue});
  put(behind, {400, 0, 0}, 100);
  press(ada, Button::fire);
  EXPECT_EQ(health(behind), 85) << "the shot passes where Bob stood";
  run(second / 8);
  ASSERT_EQ(join({"cy", blue}), bob);
  command(ada).rewind = 8 * tick;
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 100);
}

}  // namespace
}  // namespace tallyho::game
