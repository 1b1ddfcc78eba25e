#include "shared/sim/collision/brush_builder.hpp"
#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

class Grenade : public SceneTest {
 protected:
  /// Leaves a grenade at the thrower's feet, and runs until it goes off.
  void drop_and_wait(Slot thrower) {
    look(thrower, 0, 90);
    press(thrower, Button::special);
    run_until(EventType::grenade_exploded);
  }
};

TEST_F(Grenade, IsThrownBySoldiersBouncesAndGoesOffAfterItsFuse) {
  const Slot ada = soldier(red, {-600, 0, 0});
  press(ada, Button::special);
  EXPECT_EQ(count(EventType::pack_thrown), 0);
  const Event thrown = last(EventType::grenade_thrown);
  EXPECT_EQ(thrown.velocity, (Vec3{600, 0, 150}));
  EXPECT_EQ(entity(thrown.target)->status.kind, EntityKind::grenade);

  const auto rising = [&] { return match().bodies()[0].motion.velocity.z > 30; };
  int ticks = run_until([&] { return !rising(); });
  ticks += run_until(rising, second);
  ticks += run_until(EventType::grenade_exploded);
  EXPECT_EQ(ticks, 2 * second);
  EXPECT_NEAR(last(EventType::grenade_exploded).position.z, 4, 1);
  EXPECT_EQ(entity(thrown.target), nullptr);
}

TEST_F(Grenade, HurtsAndLaunchesItsThrower) {
  const Slot ada = soldier(red, {0, 0, 0});
  const int interventions = player(ada).interventions.count;
  drop_and_wait(ada);
  EXPECT_EQ(health(ada), 20);
  EXPECT_NEAR(player(ada).state.velocity.z, 700, 1);
  EXPECT_TRUE(player(ada).state.launched);
  EXPECT_EQ(player(ada).state.knockback_ticks, 13);
  EXPECT_EQ(player(ada).interventions.count, interventions + 1);
  EXPECT_EQ(player(ada).interventions.latest, Intervention::knockback);
}

TEST_F(Grenade, FadesWithDistanceAndPushesOutward) {
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot halfway = soldier(blue, {15 + 126, 0, 0});
  const Slot beyond = soldier(blue, {-200, -200, 0});
  drop_and_wait(ada);
  EXPECT_EQ(health(halfway), 60);
  EXPECT_GT(player(halfway).state.velocity.x, 300);
  EXPECT_EQ(health(beyond), 100);
  EXPECT_EQ(player(beyond).state.velocity, Vec3{});
}

TEST_F(Grenade, SparesTeammatesAndThoseBehindAWall) {
  add_wall(40);
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot teammate = soldier(red, {-40, 0, 0});
  const Slot sheltered = soldier(blue, {60, 0, 0});
  drop_and_wait(ada);
  for (const Slot slot : {teammate, sheltered}) {
    EXPECT_EQ(health(slot), 100);
    EXPECT_EQ(player(slot).state.velocity, Vec3{});
  }
}

TEST_F(Grenade, ScoresForEnemiesButNotForItsThrower) {
  const Slot ada = soldier(red, {0, 0, 0}, 10);
  soldier(blue, {40, 0, 0}, 10);
  drop_and_wait(ada);
  EXPECT_EQ(count(EventType::killed), 2);
  EXPECT_EQ(score(ada), 1);
}

TEST_F(Grenade, IsADudOnceItsThrowerHasLeftTheTeam) {
  const Slot leaver = soldier(red, {0, 0, 0});
  const Slot turncoat = soldier(red, {0, 0, 0});
  for (const Slot slot : {leaver, turncoat}) {
    look(slot, 0, 90);
    press(slot, Button::special);
  }
  leave(leaver);
  soldier(red, {40, 0, 0});
  soldier(blue, {40, 0, 0});
  match().choose(turncoat, blue, PlayerClass::soldier);
  run(3 * second);
  EXPECT_EQ(count(EventType::grenade_thrown), 2);
  EXPECT_EQ(count(EventType::damaged), 0);
  EXPECT_TRUE(match().bodies().empty());
}

TEST_F(Grenade, IsADudOnTheScoreboard) {
  settings.match.time_limit_ms = 1000;
  const Slot ada = soldier(red, {0, 0, 0});
  look(ada, 0, 90);
  press(ada, Button::special);
  run(3 * second);
  EXPECT_EQ(count(EventType::grenade_thrown), 1);
  EXPECT_EQ(health(ada), 100);
}

TEST_F(Grenade, NeverTunnelsThroughTheThinnestWall) {
  yard.geometry.solids.push_back(
      make_triangle_brush({100, -9000, -64}, {100, 9000, -64}, {100, 0, 9000}).value());
  for (const int tick_rate : {20, 64, 128}) {
    Scene scene;
    scene.use_arena(arena());
    scene.settings.sim.tick_rate = tick_rate;
    scene.settings.sim.weapons[Weapon::grenade].projectile.speed = 3500;
    for (int yaw = -60; yaw <= 60; yaw += 10) {
      const Slot slot = scene.soldier(red, {static_cast<float>(20 + yaw), 0, 0});
      scene.look(slot, yaw, yaw / 2.0);
      scene.command(slot).input.buttons = bit_of(Button::special);
    }
    scene.run(1);
    ASSERT_EQ(scene.match().bodies().size(), 13U);
    for (int tick = 0; tick < tick_rate; ++tick) {
      scene.run(1);
      for (const Body& body : scene.match().bodies()) ASSERT_LT(body.motion.position.x, 100);
    }
    for (const Body& body : scene.match().bodies())
      EXPECT_LT(body.motion.position.x, 50) << "it bounced";
  }
}

TEST_F(Grenade, IsLostWhenItLeavesTheWorld) {
  const Slot ada = soldier(red, {700, 0, 0});
  look(ada, 0, 20);
  press(ada, Button::special);
  run(3 * second);
  EXPECT_EQ(count(EventType::grenade_exploded), 0);
  EXPECT_TRUE(match().bodies().empty());
}

}  // namespace
}  // namespace tallyho::game
