#include "tests/game/scene.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::game {
namespace {

using test::platform_thickness;

class InALevel : public SceneTest {
 protected:
  Geometry& geometry() { return yard.geometry; }
  Vec3 offset_of(MoverId mover) { return match().world().movers()[mover].offset; }
  Vec3 body_position() { return match().bodies()[0].motion.position; }

  void drop_grenade_and_wait(Slot thrower) {
    look(thrower, 0, 90);
    press(thrower, Button::special);
    run_until(EventType::grenade_exploded);
  }

  /// Its thrower then goes far away.
  void drop_pack(Vec3 from) {
    const Slot thrower = medic(red, from);
    look(thrower, 0, 90);
    press(thrower, Button::special);
    put(thrower, {-700, -700, 0}, 100);
  }

  int health_lost_in_a_second(Slot slot) {
    const int before = health(slot);
    run(second);
    return before - health(slot);
  }
};

using Hazards = InALevel;
using Clip = InALevel;
using Blast = InALevel;
using MoversInAMatch = InALevel;

TEST_F(Hazards, AHurtVolumeHarmsOrHealsAtItsOwnRate) {
  geometry().hurt_volumes = {{{{{-50, -50, 0}, {50, 50, 99}}}, 2, 125},
                             {{{{150, -50, 0}, {250, 50, 99}}}, -10, 500}};
  const Slot harmed = soldier(red, {0, 0, 0});
  const Slot healed = soldier(red, {200, 0, 0}, 50);
  run(second);
  EXPECT_EQ(health(harmed), 100 - 2 * 8);
  EXPECT_EQ(health(healed), 50 + 10 * 2);
  run(3 * second);
  EXPECT_EQ(health(healed), 100);
}

TEST_F(Hazards, AThinHurtVolumeKillsAtAnySpeed) {
  settings.sim.tick_rate = 20;
  settings.sim.movement.limit_speed = false;
  geometry().hurt_volumes = {{{{{0, -768, 0}, {2, 768, 999}}}}};
  for (int i = 0; i < 10; ++i) {
    const Slot slot = soldier(red, {});
    match().place(slot, {static_cast<float>(-300 - 15 * i), 0, 200}, {3000, 0, 0}, 100);
    run(4);
    EXPECT_FALSE(player(slot).is_alive()) << i;
  }
}

TEST_F(Hazards, LavaHarmsMoreThanSlimeAndMoreTheDeeperOneIsAndWaterNotAtAll) {
  test::add_pool(geometry(), {-450, 0, 0}, Medium::water);
  test::add_pool(geometry(), {0, 0, 0}, Medium::slime);
  geometry().liquids.push_back({{{{400, -50, 0}, {500, 50, 8}}}, Medium::lava});
  EXPECT_EQ(health_lost_in_a_second(soldier(red, {-450, 0, 0})), 0);
  EXPECT_EQ(health_lost_in_a_second(soldier(red, {0, 0, 0})), 4 * 3 * 2);
  EXPECT_EQ(health_lost_in_a_second(soldier(red, {450, 0, 0})), 4 * 12);
}

TEST_F(Clip, ForPlayersStopsThemButNeitherShotsNorGrenadesNorSight) {
  add_wall(100);
  geometry().solids.back().contents = stops_movement;
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {300, 0, 0});
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 85);
  EXPECT_TRUE(match().world().in_sight({0, 0, 40}, {300, 0, 40}));
  press(ada, Button::special);
  command(ada).input.forward = full_axis;
  run(second);
  EXPECT_GT(body_position().x, 300);
  EXPECT_LT(position(ada).x, 100);
}

TEST_F(Clip, ForWeaponsStopsShotsAndGrenadesButNotPlayers) {
  add_wall(100);
  geometry().solids.back().contents = stops_shots;
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {300, 0, 0});
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 100);
  press(ada, Button::special);
  command(ada).input.forward = full_axis;
  run(second);
  EXPECT_LT(body_position().x, 100);
  EXPECT_GT(position(ada).x, 200);
}

/// What a player 126 units from a grenade loses, with a block between them.
int health_lost_behind(const Box& block, int version) {
  Scene scene;
  scene.settings.sim.version = version;
  scene.add_solid(block);
  const Slot thrower = scene.soldier(Team::red, {0, 0, 60});
  const Slot victim = scene.soldier(Team::blue, {141, 0, 0});
  scene.look(thrower, 0, 90);
  scene.press(thrower, Button::special);
  scene.run_until(EventType::grenade_exploded);
  return 100 - scene.health(victim);
}

TEST_F(Blast, HurtsWhoeverHasAnyPartExposed) {
  const Box kerb{{5, -300, 0}, {40, 300, 12}};
  const Box post{{60, -4, 0}, {68, 4, 256}};
  for (const Box& block : {kerb, post}) {
    EXPECT_EQ(health_lost_behind(block, 2), 40);
    EXPECT_EQ(health_lost_behind(block, 1), 0);
  }
  EXPECT_EQ(health_lost_behind({{100, -40, 0}, {108, 40, 80}}, 2), 0);
}

TEST_F(MoversInAMatch, AShutDoorStopsShotsSightAndGrenadesAndAnOpenOneDoesNot) {
  test::add_door(geometry(), {});
  const Slot ada = soldier(red, {-200, 20, 0});
  const Slot bob = soldier(blue, {200, 20, 0});
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 100);
  EXPECT_FALSE(match().world().in_sight({-200, 20, 40}, {200, 20, 40}));
  press(ada, Button::special);
  run(second);
  EXPECT_LT(body_position().x, 0);

  put(ada, {-100, 20, 0}, 100);
  run(second / 2);
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 85);
}

TEST_F(MoversInAMatch, AreRewoundForAShotAsPlayersAre) {
  // A slab that slides across the line of fire, too far off for the shooter to predict.
  test::add_mover(geometry(), {.cycle = Cycle::stays, .starts_active = true},
                  {{400, -300, 0}, {410, -100, 200}}, {{}, {1000, {}}, {1100, {0, 200, 0}}});
  const Slot late = soldier(red, {-600, 0, 0});
  const Slot prompt = soldier(red, {-650, 0, 0});
  const Slot bob = soldier(blue, {600, 0, 0});
  run(second + 8);
  press(prompt, Button::fire);
  EXPECT_EQ(health(bob), 100);
  command(late).rewind = 10 * rewind_steps_per_tick;
  press(late, Button::fire);
  EXPECT_EQ(health(bob), 85);
}

TEST_F(MoversInAMatch, AButtonIsSetOffByAShotAndByABlast) {
  test::add_button(geometry(), {-300, 0, 0}, {test::add_door(geometry(), {}, false)});
  const Slot ada = soldier(red, {-400, 0, 0});
  press(ada, Button::fire);
  run(second / 2);
  EXPECT_EQ(offset_of(0).y, 64);
  run(2 * second);
  EXPECT_EQ(offset_of(0).y, 0);
  drop_grenade_and_wait(ada);
  run(second / 2);
  EXPECT_EQ(offset_of(0).y, 64);
}

TEST_F(MoversInAMatch, ACrusherKillsAndThenGoesOn) {
  test::add_crusher(geometry(), {}, 10);
  settings.combat.respawn_ms = 1000;
  const Slot ada = soldier(red, {0, 0, 0});
  run_until([&] { return health(ada) < 100; });
  EXPECT_NEAR(run_until([&] { return !player(ada).is_alive(); }), 9 * 0.05 * second, 8);
  run_until([&] { return offset_of(0).z < -80; }, 8 * second);
}

TEST_F(MoversInAMatch, CarryAPack) {
  const MoverId train = test::add_train(geometry(), {});
  drop_pack(up * (platform_thickness + 1));
  run(second);
  const Vec3 seat = body_position() - offset_of(train);
  for (int i = 0; i < 8 * second; ++i) {
    run(1);
    ASSERT_LT(distance(body_position() - offset_of(train), seat), 4) << i;
  }
}

TEST_F(MoversInAMatch, CarryAGrenade) {
  const MoverId lift = test::add_lift(geometry(), {});
  drop_grenade_and_wait(soldier(red, up * (platform_thickness + 1)));
  EXPECT_EQ(offset_of(lift).z, test::lift_rise);
  EXPECT_NEAR(last(EventType::grenade_exploded).position.z,
              test::lift_rise + platform_thickness + 4, 2);
}

TEST_F(MoversInAMatch, APackFallsWhenItsFloorSlidesAwayAndIsLostWhenCrushed) {
  test::add_crusher(geometry(), {400, 0, 0}, 0);
  add_solid({{40, -99, 108}, {50, 99, 200}});
  test::add_mover(geometry(), {.cycle = Cycle::stays, .starts_active = true},
                  {{-64, -64, 92}, {64, 64, 100}}, {{}, {2000, {}}, {3000, {200, 0, 0}}});
  drop_pack(up * 101);
  run(2 * second);
  EXPECT_GT(body_position().z, 100);
  run(2 * second);
  EXPECT_NEAR(body_position().z, settings.medic.pack.size / 2, 1);

  drop_pack({400, 0, 0});
  ASSERT_EQ(match().bodies().size(), 2);
  run(2 * second);
  EXPECT_EQ(match().bodies().size(), 1);
}

}  // namespace
}  // namespace tallyho::game
