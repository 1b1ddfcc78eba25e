#include <gtest/gtest.h>

#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

constexpr int tenth_of_a_second = 7;  // ticks at 64 Hz, rounded up
constexpr Input crouch{.buttons = bit_of(Button::crouch)};
constexpr Input crouch_jump{.buttons = bit_of(Button::crouch) | bit_of(Button::jump)};

int ticks_until_duck(Runner& runner, Duck duck, Input input) {
  return runner.run_until([&] { return runner.state.duck == duck; }, input);
}

Runner crouched(Geometry geometry = yard(), Vec3 position = {}, Vec3 velocity = {}) {
  Runner runner(std::move(geometry), position, velocity);
  runner.state.duck = Duck::ducked;
  return runner;
}

/// Jumps again at each touch of the ground, and counts the ticks spent over the cap of 400.
int ticks_hopping_over_the_cap(Runner runner) {
  int ticks = -1;
  do {
    const bool may_jump = runner.state.air_ticks == 0 && runner.state.held == crouch.buttons;
    runner.tick(may_jump || ticks < 0 ? crouch_jump : crouch);
    ++ticks;
  } while (runner.speed() > 400.01F);
  return ticks;
}

TEST(Duck, StatesHaveTheirWireValues) {
  const std::array in_order{Duck::ducked,   Duck::ducking,        Duck::duck_jump,
                            Duck::standing, Duck::duck_jump_land, Duck::duck_jump_finish};
  for (std::size_t i = 0; i < in_order.size(); ++i) EXPECT_EQ(index_of(in_order.at(i)), i);
}

TEST(Duck, TakesATenthOfASecondAndLowersHullAndEye) {
  Runner runner;
  EXPECT_EQ(hull_of(runner.state, runner.settings), (Box{{-15, -15, 0}, {15, 15, 56}}));
  EXPECT_EQ(eye_of(runner.state, runner.settings).z, 50);
  EXPECT_EQ(ticks_until_duck(runner, Duck::ducking, crouch), 1);
  EXPECT_EQ(ticks_until_duck(runner, Duck::ducked, crouch), tenth_of_a_second);
  EXPECT_EQ(hull_of(runner.state, runner.settings), (Box{{-15, -15, 0}, {15, 15, 40}}));
  EXPECT_EQ(eye_of(runner.state, runner.settings).z, 36);
  EXPECT_EQ(ticks_until_duck(runner, Duck::standing, idle), 1);
}

TEST(Duck, ATapGoesAllTheWayDownFirst) {
  Runner runner;
  runner.tick(crouch);
  EXPECT_EQ(ticks_until_duck(runner, Duck::ducked, idle), tenth_of_a_second);
}

TEST(Duck, WalksAtHalfSpeed) {
  Runner runner;
  runner.run(128, press(Button::crouch, forward));
  EXPECT_FLOAT_EQ(runner.speed(), 160);
}

TEST(Duck, InTheAirEndsInADuckJumpThatFinishesOnRelease) {
  Runner runner = in_the_sky();
  runner.tick(crouch);
  EXPECT_EQ(ticks_until_duck(runner, Duck::duck_jump, crouch), tenth_of_a_second);
  EXPECT_EQ(ticks_until_duck(runner, Duck::duck_jump_finish, idle), 1);
  EXPECT_EQ(ticks_until_duck(runner, Duck::standing, crouch), 1);
}

TEST(Duck, ADuckJumpLandsForOneTickAndIsDuckedEvenAfterJumpingAgain) {
  Runner runner = crouched();
  runner.tick(crouch_jump);
  EXPECT_EQ(ticks_until_duck(runner, Duck::duck_jump, crouch), tenth_of_a_second);
  runner.run_until_landed(crouch);
  EXPECT_EQ(ticks_until_duck(runner, Duck::duck_jump_land, crouch_jump), 1);
  EXPECT_EQ(ticks_until_duck(runner, Duck::ducked, crouch), 1);
  EXPECT_FALSE(runner.state.on_ground);
}

TEST(Duck, NobodyStandsUpWithoutHeadroom) {
  for (const Duck duck : {Duck::ducked, Duck::duck_jump}) {
    Runner runner(yard({block({-99, -99, 55}, {99, 99, 70})}), {0, 0, 10});
    runner.state.duck = duck;
    runner.run(64);
    EXPECT_EQ(runner.state.duck, Duck::ducked);
    EXPECT_GT(ticks_until_duck(runner, Duck::standing, forward), 0);
    EXPECT_GE(runner.state.position.x, 99 + 15);
  }
}

TEST(CrouchTrick, HoppingUpASlopeStaysUncappedForAboutHalfASecond) {
  const Geometry hill = yard({slope(25, 0, 2000)});
  Runner masher = crouched(hill, {-15.1F, 0, 0}, {600, 0, 0});
  const int perfect_ticks = ticks_hopping_over_the_cap(masher);
  int mashed_ticks = 0;
  for (; masher.speed() > 400.01F; mashed_ticks += 2) {
    masher.tick(crouch_jump);
    masher.tick(crouch);
  }
  // A press that comes a tick late costs a tick of friction.
  EXPECT_NEAR(mashed_ticks / 64.0, 0.45, 0.05);
  EXPECT_NEAR(perfect_ticks / 64.0, 0.6, 0.05);
  EXPECT_EQ(ticks_hopping_over_the_cap(crouched(yard(), {}, {600, 0, 0})), tenth_of_a_second);
}

TEST(CrouchTrick, CrouchingJustBeforeADownwardSlopeBreaksTheCapBriefly) {
  const Runner falling({{slope(-30, -999, 4000)}}, {0, 0, 200}, {400, 0, 0});
  const int fall_ticks = Runner(falling).run_until_landed();

  Runner upright = falling;
  upright.run(fall_ticks);
  EXPECT_NEAR(upright.speed(), 400, 0.01);

  Runner too_early = falling;
  too_early.run(fall_ticks - 10);
  too_early.run(10, crouch);
  EXPECT_NEAR(too_early.speed(), 400, 0.01);

  Runner timely = falling;
  timely.run(fall_ticks - 1);
  timely.tick(crouch);
  EXPECT_GT(timely.speed(), 550);
  EXPECT_EQ(1 + ticks_hopping_over_the_cap(timely), tenth_of_a_second);
}

TEST(CrouchTrick, SpeedGainedEarlyInACrouchedJumpPassesTheCapAndIsCutBack) {
  Runner runner = crouched(yard(), {}, {400, 0, 0});
  const auto strafe = [&] {
    runner.tick(
        {.right = full_axis, .yaw = yaw_of(runner.state.velocity), .buttons = crouch_jump.buttons});
  };
  for (int i = 0; i < tenth_of_a_second; ++i) strafe();
  EXPECT_GT(runner.speed(), 407);
  strafe();
  EXPECT_NEAR(runner.speed(), 400, 0.01);
}

}  // namespace
}  // namespace tallyho::test
