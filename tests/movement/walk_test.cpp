#include <gtest/gtest.h>

#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

TEST(Walk, GainsTenTimesItsSpeedEachSecondUpTo320) {
  Runner runner;
  runner.tick(forward);
  EXPECT_EQ(runner.speed(), 10.0F * 320 / 64);
  runner.run(64, forward);
  EXPECT_FLOAT_EQ(runner.speed(), 320);
}

TEST(Walk, GoesWhereTheViewAndTheAxesPoint) {
  const auto velocity_under = [](Input input) {
    Runner runner;
    runner.run(64, input);
    return runner.state.velocity;
  };
  EXPECT_NEAR(velocity_under(facing(90, forward)).y, 320, 0.01);
  EXPECT_NEAR(velocity_under({.right = full_axis}).y, -320, 0.01);
  EXPECT_NEAR(velocity_under({.forward = -128}).x, -320, 0.01);
  EXPECT_NEAR(velocity_under({.forward = 64}).x, 320.0 * 64 / 127, 0.01);
  EXPECT_NEAR(velocity_under({.forward = full_axis, .pitch = quarter_turn}).x, 320, 0.01);
  EXPECT_NEAR(length(velocity_under({.forward = full_axis, .right = full_axis})), 320, 0.01);
}

TEST(Walk, FrictionTakesFourTimesTheSpeedASecondAndNoLessThanAt100) {
  Runner fast(yard(), {}, {320, 0, 0});
  fast.tick();
  EXPECT_FLOAT_EQ(fast.speed(), 320 - 4.0F * 320 / 64);
  Runner slow(yard(), {}, {50, 0, 0});
  slow.tick();
  EXPECT_FLOAT_EQ(slow.speed(), 50 - 4.0F * 100 / 64);
  slow.run(7);
  EXPECT_EQ(slow.speed(), 0);
}

TEST(Walk, SlidesAlongAWall) {
  Runner runner(yard({block({50, -2000, 0}, {60, 2000, 200})}));
  runner.run(128, facing(45, forward));
  EXPECT_NEAR(runner.state.position.x, 35, 0.1);
  EXPECT_EQ(runner.state.velocity.x, 0);
  EXPECT_GT(runner.state.velocity.y, 200);
}

TEST(Walk, StepsUp18AndNoMore) {
  for (const float height : {1.0F, 18.0F, 18.25F}) {
    Runner runner(yard({block({50, -99, 0}, {999, 99, height})}));
    runner.run(64, forward);
    EXPECT_NEAR(runner.state.position.z, height <= 18 ? height : 0, 0.1);
    EXPECT_NEAR(runner.speed(), height <= 18 ? 320 : 0, 0.01);
  }
}

TEST(Walk, StepsUpAKerbWithASteepBevel) {
  const float height = 8 * std::sqrt(3.0F);
  Runner runner(yard({slope(60, 0, 8), block({8, -99, 0}, {999, 99, height})}), {-15.1F, 0, 0});
  runner.run(16, forward);
  EXPECT_NEAR(runner.state.position.z, height, 0.1);
}

TEST(Walk, KeepsItsFeetAndItsSpeedOnStairs) {
  std::vector<Brush> stairs;
  for (const float i : {1.0F, 2.0F, 3.0F, 4.0F, 5.0F}) {
    stairs.push_back(block({24 * i, -99, 0}, {400 - 24 * i, 99, 16 * i}));
  }
  for (const int rate : {20, 64, 128}) {
    Runner runner(yard(stairs), {-50, 0, 0}, {320, 0, 0});
    runner.settings.tick_rate = rate;
    while (runner.state.position.x < 450) {
      runner.tick(forward);
      ASSERT_TRUE(runner.state.on_ground);
      ASSERT_NEAR(runner.speed(), 320, 0.01);
    }
  }
}

TEST(Walk, StepsUpFromADownwardSlope) {
  constexpr float soles_at_the_step = -40.4F;
  for (const float height : {1.0F, 17.0F}) {
    const Brush step = block({100, -99, -99}, {999, 99, soles_at_the_step + height});
    Runner runner({{slope(-30, -999, 999), step}}, {0, 0, 9});
    runner.settings.tick_rate = 20;
    runner.run(5, forward);
    runner.run_until([&] { return runner.speed() < 319 || !runner.state.on_ground; }, forward);
    EXPECT_GT(runner.state.position.x, 999);
  }
}

TEST(Walk, ACrestLaunchesNobody) {
  Runner runner(yard({slope(45, 0, 200), block({200, -99, 0}, {999, 99, 200})}));
  runner.set("movement.speed=660");
  runner.settings.tick_rate = 20;
  for (const float start : {-50.0F, -60.0F, -70.0F}) {
    runner.state = {.position = {start, 0, 0}};
    runner.run_until([&] { return !runner.state.on_ground; }, forward);
    EXPECT_GT(runner.state.position.x, 999);
  }
}

TEST(Walk, StandsAtTheVeryFootOfASteepSlope) {
  Runner runner(yard({slope(50, 0, 999)}), {-14.996F, 0, skin});
  EXPECT_FALSE(runner.tick(press(Button::fly)).contains(Ability::fly));
  EXPECT_TRUE(runner.state.on_ground);
}

TEST(Walk, FallsFromALedgeHigherThanAStep) {
  Runner runner(yard({block({-99, -99, 0}, {0, 99, 19})}), {0, 0, 19});
  EXPECT_GT(runner.run_until([&] { return !runner.state.on_ground; }, forward), 0);
}

TEST(Walk, ClimbsASlopeOnlyWhileItsNormalIsAtLeast07) {
  Runner gentle(yard({slope(45.5, 0, 2000)}), {-100, 0, 0});  // normal z 0.7009
  gentle.run(128, forward);
  EXPECT_GT(gentle.state.position.z, 400);
  EXPECT_TRUE(gentle.state.on_ground);

  Runner steep(yard({slope(45.7, 0, 2000)}), {-100, 0, 0});  // 0.6984
  for (int i = 0; i < 128; ++i) {
    steep.tick(facing(20, forward));
    ASSERT_TRUE(steep.state.on_ground);
    ASSERT_LT(steep.state.position.z, 1);
  }
}

TEST(Walk, StopsWhereARampMeetsTheCeiling) {
  Runner runner(yard({slope(20, 0, 2000), block({-999, -999, 100}, {999, 999, 120})}), {-99, 0, 0});
  runner.run(128, forward);
  EXPECT_NEAR(runner.state.position.z, 44, 0.1);
  EXPECT_FALSE(runner.in_solid());
}

TEST(Air, TheAxesWishForAtMost30) {
  Runner runner = in_the_sky();
  runner.run(10, forward);
  EXPECT_FLOAT_EQ(runner.speed(), 30);
}

TEST(Air, StrafingIntoATurnGainsSpeed) {
  Runner runner = in_the_sky();
  runner.state.velocity = {320, 0, 0};
  runner.run(5);
  EXPECT_EQ(runner.speed(), 320);
  for (int i = 0; i < 10; ++i)
    runner.tick({.right = full_axis, .yaw = yaw_of(runner.state.velocity)});
  EXPECT_NEAR(runner.speed(), std::sqrt(320 * 320 + 10 * 30 * 30), 0.1);
}

TEST(Air, GravityIs800AndNoAxisPasses3500) {
  Runner runner = in_the_sky();
  runner.run(64);
  EXPECT_EQ(runner.state.velocity.z, -800);
  runner.run(300);
  EXPECT_EQ(runner.state.velocity.z, -3500);

  runner.set("movement.limit_speed=false");
  runner.state.velocity = {9000, -9000, 0};
  runner.tick();
  EXPECT_EQ(horizontal(runner.state.velocity), (Vec3{3500, -3500, 0}));
  EXPECT_EQ(runner.state.position.x, 3500.0F / 64);
}

TEST(Air, AJumpPeaksAtTheSameHeightAtEveryTickRate) {
  constexpr float expected = 270.0F * 270 / (2 * 800);
  Runner runner;
  for (int rate = min_tick_rate; rate <= max_tick_rate; ++rate) {
    runner.state = {};
    runner.settings.tick_rate = rate;
    float apex = 0;
    do {
      runner.tick(press(Button::jump));
      apex = std::max(apex, runner.state.position.z);
    } while (!runner.state.on_ground);
    EXPECT_NEAR(apex, expected, expected * 0.006) << rate;
  }
}

TEST(Air, AJumpKeepsHorizontalSpeed) {
  Runner runner(yard(), {}, {390, 0, 0});
  runner.tick(press(Button::jump));
  EXPECT_EQ(runner.speed(), 390);
  runner.run_until_landed();
  runner.tick(press(Button::jump));
  EXPECT_EQ(runner.speed(), 390);
}

TEST(Air, LandingOnADownwardSlopeTurnsFallIntoSpeed) {
  Runner runner({{slope(-30, -999, 999)}}, {0, 0, 109});
  const float fall_speed = 800.0F * static_cast<float>(runner.run_until_landed()) / 64;
  const Angle slant = from_degrees(30);
  EXPECT_NEAR(runner.state.velocity.x, fall_speed * sine(slant) * cosine(slant), 0.1);
}

TEST(Air, TouchingWalkableGroundIsALandingEvenWhileRising) {
  Runner runner(yard({slope(40, 0, 2000)}), {-20, 0, 1}, {2000, 0, 500});
  runner.state.timers(Ability::jump).uses_spent = 3;
  runner.tick();
  EXPECT_TRUE(runner.state.on_ground);
  EXPECT_EQ(runner.state.timers(Ability::jump).uses_spent, 0);
}

TEST(Air, GrazingGroundInPassingIsALandingToo) {
  Runner runner(yard({slope(40, 0, 5)}), {-20, 0, 1}, {3500, 0, 100});
  runner.state.timers(Ability::jump).uses_spent = 3;
  runner.tick();
  EXPECT_FALSE(runner.state.on_ground);
  EXPECT_EQ(runner.state.timers(Ability::jump).uses_spent, 0);
}

TEST(Air, ASteepSlopeIsSlidDownNotLandedOn) {
  Runner runner({{slope(50, -4000, 999)}}, {0, 0, 30});
  runner.run(64);
  EXPECT_EQ(runner.state.air_ticks, 64);
  EXPECT_LT(runner.state.velocity.x, -300);
}

TEST(View, PitchStopsAtStraightUpAndDown) {
  Runner runner;
  runner.tick({.pitch = from_degrees(-120)});
  EXPECT_EQ(runner.state.pitch, -quarter_turn);
}

TEST(Down, FallsAndSlidesButDoesNothing) {
  Runner runner(yard(), {0, 0, 50}, {200, 0, 0});
  runner.tick(press(Button::fly));
  knock_down(runner.state);
  for (int i = 0; i < 128; ++i) {
    const Buttons buttons = i % 2 == 0 ? 0xFFFF : 0;
    ASSERT_TRUE(runner.tick({.right = full_axis, .buttons = buttons}).empty());
  }
  EXPECT_TRUE(runner.state.on_ground);
  EXPECT_EQ(runner.state.duck, Duck::standing);
  EXPECT_GT(runner.state.position.x, 80);
  EXPECT_EQ(runner.state.position.y, 0);
}

TEST(Spectator, FliesThroughWallsAndTriggersToTheEdgeOfTheWorld) {
  Geometry geometry = yard({block({50, -99, 0}, {60, 99, 99})});
  geometry.teleporters.push_back({block({100, -99, 0}, {200, 99, 99}), {0, 500, 0}});
  Runner runner(geometry, {0, 0, 20});
  runner.state.life = Life::spectating;
  runner.run(64, press(Button::fire, forward));
  EXPECT_EQ(runner.state.position, (Vec3{640, 0, 20}));
  EXPECT_EQ(runner.state.timers(Ability::rifle), AbilityTimers{});
  runner.run(64, press(Button::crouch));
  EXPECT_EQ(runner.state.position.z, 20 - 640);
  runner.run(7000, forward);
  EXPECT_EQ(runner.state.position.x, world_extent);
}

}  // namespace
}  // namespace tallyho::test
