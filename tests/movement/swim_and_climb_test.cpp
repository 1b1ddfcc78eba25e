#include <gtest/gtest.h>

#include "tests/movement/runner.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::test {
namespace {

Runner in_pool(float height) {
  Geometry geometry = yard();
  add_pool(geometry, {});
  return Runner(geometry, up * height);
}

Runner at_ladder(Vec3 position) {
  Geometry geometry = yard();
  add_ladder(geometry, {});
  return Runner(geometry, position);
}

Input looking(double pitch_degrees, Input input) {
  input.pitch = from_degrees(pitch_degrees);
  return input;
}

TEST(Swim, WaterBreaksAFallAndAnIdlePlayerSinksSlowly) {
  Runner runner = in_pool(110);
  runner.run_until([&] { return runner.state.medium == Medium::water; });
  runner.run(second / 2);
  EXPECT_NEAR(runner.state.velocity.z, -runner.settings.movement.sink_speed, 5);
  runner.run(2 * second);
  EXPECT_NEAR(runner.state.position.z, 0, 0.1);
}

TEST(Swim, GoesWhereThePlayerLooksAtTheSwimmingSpeed) {
  Runner runner = in_pool(1);
  runner.run(second / 3, looking(-30, forward));
  EXPECT_NEAR(length(runner.state.velocity), runner.settings.movement.swim_speed, 1);
  EXPECT_NEAR(runner.state.velocity.z, runner.settings.movement.swim_speed / 2, 1);
}

TEST(Swim, JumpRisesToTheSurfaceAndRestsThereAndCrouchDives) {
  Runner runner = in_pool(1);
  runner.run(second, press(Button::jump));
  for (int i = 0; i < second; ++i) {
    runner.tick(press(Button::jump));
    ASSERT_EQ(runner.state.medium, Medium::water);
    ASSERT_GT(eye_of(runner.state, runner.settings).z, pool_depth);
  }
  runner.run(second, press(Button::crouch));
  EXPECT_LT(runner.state.position.z, 1);
}

TEST(Swim, APlayerAtTheSurfaceClimbsOutOverABank) {
  for (const int rate : tick_rates) {
    for (const double yaw : {0.0, 10.0, 25.0, 180.0}) {
      Runner runner = in_pool(1);
      runner.settings.tick_rate = rate;
      runner.run(rate, press(Button::jump));
      const int ticks = runner.run_until([&] { return runner.state.on_ground; },
                                         facing(yaw, looking(-10, forward)));
      EXPECT_LT(ticks, 3 * rate / 2) << rate << " Hz, " << yaw;
      EXPECT_NEAR(runner.state.position.z, bank_height, 0.1) << rate << " Hz, " << yaw;
    }
  }
}

TEST(Swim, ButNotOverOneThatIsTooHigh) {
  Runner runner = in_pool(1);
  runner.set("movement.water_exit_height=8");
  runner.run(4 * second, looking(-45, forward));
  EXPECT_EQ(runner.state.medium, Medium::water);
}

TEST(Swim, WaterBelowTheWaistIsWadedThrough) {
  Geometry geometry = yard();
  geometry.liquids.push_back({block({-999, -999, 0}, {999, 999, 20})});
  Runner runner(geometry);
  runner.run(second, forward);
  EXPECT_EQ(runner.state.medium, Medium::air);
  EXPECT_NEAR(runner.speed(), 320, 0.1);
}

TEST(Ladder, WalkingIntoItClimbsToTheTopAndOver) {
  for (const int rate : tick_rates) {
    Runner runner = at_ladder({-100, 0, 0});
    runner.settings.tick_rate = rate;
    runner.run_until([&] { return runner.state.position.z > 50; }, forward);
    EXPECT_EQ(runner.state.medium, Medium::ladder);
    EXPECT_NEAR(runner.state.velocity.z, runner.settings.movement.ladder_speed, 1);
    EXPECT_LT(runner.run_until_landed(forward), 2 * rate);
    EXPECT_NEAR(runner.state.position.z, tower_height, 0.1) << rate;
  }
}

TEST(Ladder, HoldsAPlayerWhoLetsGoOfTheKeys) {
  Runner runner = at_ladder({-16, 0, 0});
  runner.run(second / 2, forward);
  runner.tick();
  const Vec3 position = runner.state.position;
  runner.run(second);
  EXPECT_GT(position.z, 90);
  EXPECT_EQ(runner.state.position, position);
}

TEST(Ladder, IsDescendedByBackingCrouchingOrLookingDown) {
  for (const Input input :
       {Input{.forward = -full_axis}, press(Button::crouch), looking(80, forward)}) {
    Runner runner = at_ladder({-16, 0, 0});
    runner.run(second / 2, forward);
    runner.tick(input);
    EXPECT_EQ(runner.state.medium, Medium::ladder);
    EXPECT_NEAR(runner.state.velocity.z, -runner.settings.movement.ladder_speed, 1);
    EXPECT_LT(runner.run_until_landed(input), second);
  }
}

TEST(Ladder, IsLeftByAJumpAndPassedByOnFoot) {
  Runner climber = at_ladder({-16, 0, 0});
  climber.run(second / 2, forward);
  climber.tick(press(Button::jump));
  EXPECT_EQ(climber.state.medium, Medium::air);
  climber.run_until_landed();
  EXPECT_LT(climber.state.position.x, -40);

  Runner walker = at_ladder({-15.5F, -100, 0});
  for (int i = 0; i < second; ++i) {
    walker.tick(facing(90, forward));
    ASSERT_EQ(walker.state.medium, Medium::air);
  }
}

}  // namespace
}  // namespace tallyho::test
