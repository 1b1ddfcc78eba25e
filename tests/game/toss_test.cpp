#include <set>

#include "shared/sim/collision/brush_builder.hpp"
#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

class Toss : public SceneTest {
 protected:
  Event toss(Slot thrower) {
    press(thrower, Button::special);
    return last(EventType::pack_thrown);
  }

  Motion pack() { return match().bodies().front().motion; }
  float charge(Slot slot) { return charge_of(player(slot).state, settings.sim); }

  /// Throws as fast as possible until the bar is too low.
  int throws_from_a_full_bar(Slot thrower) {
    for (int i = 0; i < 8; ++i) {
      press(thrower, Button::special);
      run(second / 2);
    }
    return count(EventType::pack_thrown);
  }
};

TEST_F(Toss, CostsAQuarterOfABarThatRefillsInFortyFiveSeconds) {
  const Slot ada = medic(red, {0, 0, 0}, 100, 49);
  toss(ada);
  EXPECT_EQ(count(EventType::grenade_thrown), 0);
  EXPECT_FLOAT_EQ(charge(ada), 0.75F);
  EXPECT_EQ(run_until([&] { return charge(ada) == 1; }), 45 * second / 4);
  run(5 * second);
  EXPECT_EQ(throws_from_a_full_bar(ada), 1 + 4);
}

TEST_F(Toss, CostsFifteenPercentFromLevelTwo) {
  const Slot ada = medic(red, {0, 0, 0}, 100, 50);
  toss(ada);
  EXPECT_FLOAT_EQ(charge(ada), 0.85F);
}

TEST_F(Toss, ThrowsAreHalfASecondApart) {
  const Slot ada = medic(red, {0, 0, 0});
  const Slot bob = medic(red, {0, 200, 0});
  command(bob).input.buttons = bit_of(Button::special);
  toss(ada);
  command(bob).input.buttons = 0;
  run(second / 2 - 2);
  press(ada, Button::special);
  EXPECT_EQ(count(EventType::pack_thrown), 2);
  press(bob, Button::special);
  EXPECT_EQ(count(EventType::pack_thrown), 3);
}

TEST_F(Toss, StartsFortyEightAheadOfTheEyeWithPitchClampedToThirty) {
  for (const auto& [pitch, clamped] : {std::pair{0, 0}, {20, 20}, {31, 30}, {-80, -30}}) {
    const Slot slot = medic(red, {0, 0, 0});
    look(slot, 90, pitch);
    const Event thrown = toss(slot);
    const Vec3 aim = direction_of(quarter_turn, from_degrees(clamped));
    EXPECT_LT(distance(thrown.position, up * 50 + aim * 48), 0.1F) << pitch;
    EXPECT_LT(length(horizontal(thrown.velocity - aim * 75)), 0.01F) << pitch;
    EXPECT_NEAR(thrown.velocity.z - aim.z * 75, 50, 25) << pitch;
  }
}

TEST_F(Toss, LiftIsTwentyFiveToSeventyFiveFromTheSeed) {
  const auto lift = [&](int with_seed) {
    Scene scene;
    scene.use_arena(arena());
    scene.seed = with_seed;
    scene.press(scene.medic(red, {0, 0, 0}), Button::special);
    return scene.last(EventType::pack_thrown).velocity.z;
  };
  std::set<float> lifts;
  for (int i = 0; i < 200; ++i) lifts.insert(lift(i));
  EXPECT_NEAR(*lifts.begin(), 25.5F, 0.5F);
  EXPECT_NEAR(*lifts.rbegin(), 74.5F, 0.5F);
  EXPECT_EQ(lift(7), lift(7));
}

TEST_F(Toss, StartsWhereABoxThirtySixWideIsBlocked) {
  add_wall(42);
  const Vec3 start = toss(medic(red, {0, 0, 0})).position;
  EXPECT_LT(distance(start, {24, 0, 24 + 26.0F / 2}), 0.1F);
}

TEST_F(Toss, StartsWhereABoxThirtySixTallIsBlocked) {
  add_solid({{-200, -200, 73}, {200, 200, 80}});
  const Vec3 start = toss(medic(red, {0, 0, 0})).position;
  EXPECT_LT(distance(start, {24, 0, 73 - 36}), 0.2F);
}

TEST_F(Toss, AgainstAWallIsSweptFromTwentyFourBehind) {
  add_wall(16);
  const Vec3 start = toss(medic(red, {0, 0, 0})).position;
  EXPECT_LT(distance(start, {-2, 0, 24 + 26 * (22.0F / 72)}), 0.1F);
}

TEST_F(Toss, WithNoRoomEitherWayStartsAtTheHullsCentre) {
  add_wall(16);
  add_wall(-31);
  EXPECT_LT(distance(toss(medic(red, {0, 0, 0})).position, {0, 0, 28}), 0.1F);
}

TEST_F(Toss, HiddenFromTheEyeStartsAtTheHullsCentre) {
  // Only a longer retry than the default can put the box wholly behind a wall.
  settings.medic.toss.retry_distance = 60;
  add_wall(-17);
  EXPECT_LT(distance(toss(medic(red, {0, 0, 0})).position, {0, 0, 28}), 0.1F);
}

TEST_F(Toss, OverALedgeStartsClearOfIt) {
  add_solid({{20, -200, 0}, {200, 200, 22}});
  const Slot ada = medic(red, {0, 0, 0});
  look(ada, 0, 30);
  EXPECT_NEAR(toss(ada).position.z, 32, 0.1F);
}

TEST_F(Toss, PackFallsBouncesSlidesAndSettlesOnItsTwentyUnitBox) {
  toss(medic(red, {0, 0, 0}));
  const float first_lift = pack().velocity.z;
  run(8);
  EXPECT_NEAR(pack().velocity.z, first_lift - 100, 0.1F);
  run_until([&] { return pack().velocity.z > 20; }, second);
  const Vec3 bounce = pack().position;
  run_until([&] { return pack().at_rest; }, 2 * second);
  EXPECT_GT(pack().position.x, bounce.x + 1);
  EXPECT_NEAR(pack().position.z, 10, 0.25F);
  EXPECT_EQ(pack().velocity, Vec3{});
}

TEST_F(Toss, PacksSettleOnAVastFloor) {
  // It lies in a hurt volume so that there is no navmesh to bake.
  const Box vast{{-60000, -60000, -400}, {60000, 60000, -300}};
  add_solid(vast);
  yard.geometry.hurt_volumes.push_back({Brush{vast.grown(64)}});
  const auto level = arena();
  Dynamics dynamics(*level, settings.sim, 40);
  Random random(3);
  for (int i = 0; i < 40; ++i) {
    const Vec3 start{random.between(1000, 50000), random.between(-50000, 50000), -250};
    dynamics.launch(i, settings.medic.pack, stops_movement, {start, {75, 0, 50}});
  }
  for (int tick = 0; tick < 3 * second; ++tick) dynamics.step(WorldView(level->world));
  for (int i = 0; i < 40; ++i) {
    EXPECT_TRUE(dynamics.motion(i).at_rest) << i;
    EXPECT_NEAR(dynamics.motion(i).position.z, -290, 0.5F) << i;
  }
}

TEST_F(Toss, SeamsInTheFloorDeflectNothing) {
  for (int x = -256; x < 256; x += 32) {
    for (int y = -256; y < 256; y += 32) {
      add_solid(cube(32).moved({static_cast<float>(x), static_cast<float>(y), 16}));
    }
  }
  const auto level = arena();
  Dynamics dynamics(*level, settings.sim, 1);
  const auto travel = [&](const BodySettings& body, Vec3 start) {
    dynamics.launch(0, body, stops_movement, {start, {75, 0, -200}});
    for (int tick = 0; tick < 2 * second; ++tick) dynamics.step(WorldView(level->world));
    return dynamics.motion(0).position - start;
  };
  Random random(4);
  for (const BodySettings& body :
       {settings.medic.pack, settings.sim.weapons[Weapon::grenade].projectile.body}) {
    const Vec3 on_plain_floor = travel(body, {400, 420, 50});
    for (int i = 0; i < 100; ++i) {
      const Vec3 start{random.between(-200, 100), random.between(-200, 200), 82};
      ASSERT_LT(distance(travel(body, start), on_plain_floor), 1) << i;
    }
  }
}

TEST_F(Toss, APackCaughtOnWhatBulletMissesComesToRest) {
  add_solid({{0, 0, 0}, {0.0001F, 0.0001F, 40}});
  const auto level = arena();
  Dynamics dynamics(*level, settings.sim, 1);
  dynamics.launch(0, settings.medic.pack, stops_movement, {{0, 0, 100}, {}});
  for (int tick = 0; tick < 2 * second; ++tick) dynamics.step(WorldView(level->world));
  EXPECT_TRUE(dynamics.motion(0).at_rest);
  EXPECT_NEAR(dynamics.motion(0).position.z, 50, 1);
}

TEST_F(Toss, PackSlidesDownASteepSlopeAndStaysOnAGentleOne) {
  const auto add_ramp = [&](double y, double gradient) {
    const Vec3d normal = normalized(Vec3d{gradient, 0, 1});
    const std::vector<HalfSpace> sides{{normal, normal.x * 300},
                                       {{0, 0, -1}, 0},
                                       {{-1, 0, 0}, -20},
                                       {{0, 1, 0}, y + 100},
                                       {{0, -1, 0}, 100 - y}};
    yard.geometry.solids.push_back(make_brush(sides).value());
    add_solid({{-20, static_cast<float>(y - 20), 0},
               {20, static_cast<float>(y + 20), static_cast<float>(280 * gradient)}});
  };
  add_ramp(-300, 0.25);
  add_ramp(300, 1);
  toss(medic(red, {0, -300, 70}));
  toss(medic(red, {0, 300, 280}));
  run(5 * second);
  const auto packs = match().bodies();
  EXPECT_TRUE(packs[0].motion.at_rest);
  EXPECT_LT(packs[0].motion.position.x, 200);
  EXPECT_TRUE(packs[1].motion.at_rest);
  EXPECT_GT(packs[1].motion.position.x, 300);
}

TEST_F(Toss, AtAnyWallAndAngleThePackRestsOnTheThrowersSide) {
  settings.medic.health_cap_percent = 100;
  const Vec3d across = normalized(Vec3d{2, 1, 0});
  const std::vector<HalfSpace> sides{{across, 0.25},  {-across, 0},     {{0, 0, 1}, 256},
                                     {{0, 0, -1}, 0}, {{0, 1, 0}, 768}, {{0, -1, 0}, 768}};
  yard.geometry.solids.push_back(make_brush(sides).value());
  add_wall(-500, 0.25F);
  Random random(5);
  for (int i = 0; i < 200; ++i) {
    const float gap = i % 4 < 2 ? 0.1F : random.between(0, 70);
    const Vec3 at = i % 2 == 0 ? to_float(across) * -(20.2F + gap) : Vec3{-484.7F + gap, 0, 0};
    const Slot slot = medic(red, at);
    look(slot, random.between(-180, 180), random.between(-90, 90));
    command(slot).input.buttons =
        bit_of(Button::special) | (i % 3 == 0 ? bit_of(Button::crouch) : 0);
  }
  run(3 * second);
  ASSERT_EQ(match().bodies().size(), 200U);
  for (const Body& body : match().bodies()) {
    EXPECT_TRUE(body.motion.at_rest) << body.id;
    EXPECT_LT(dot(to_double(body.motion.position), across), -9) << body.id;
    EXPECT_GT(body.motion.position.x, -491) << body.id;
    EXPECT_NEAR(body.motion.position.z, 10, 0.5F) << body.id;
  }
}

TEST_F(Toss, OneBodyTooManyReplacesTheOldestPack) {
  settings.match.max_bodies = 3;
  press(soldier(red, {0, -200, 0}), Button::special);
  const Event oldest = toss(medic(red, {0, 0, 0}));
  const int generation = entity(oldest.target)->status.generation;
  toss(medic(red, {0, 200, 0}));
  const Event newest = toss(medic(red, {0, 400, 0}));
  EXPECT_EQ(match().bodies().size(), 3U);
  EXPECT_EQ(match().bodies()[0].kind, EntityKind::grenade);
  EXPECT_EQ(newest.target, oldest.target);
  EXPECT_EQ(entity(newest.target)->status.generation, generation + 1);
}

}  // namespace
}  // namespace tallyho::game
