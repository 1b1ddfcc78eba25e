#include <gtest/gtest.h>

#include "shared/sim/movement/move_context.hpp"
#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

constexpr int quarter_second = 16;
constexpr Input jump_key{.buttons = bit_of(Button::jump)};
constexpr Input fly_key{.buttons = bit_of(Button::fly)};

/// In the air, `gap` away from a wall that faces `normal`.
Runner beside_wall(Vec3d normal, double gap) {
  const Vec3d corner{normal.x > 0 ? -15.0 : 15.0, normal.y > 0 ? -15.0 : 15.0,
                     normal.z > 0 ? 0.0 : 56.0};
  return Runner({{wall(normal, corner - normalized(normal) * gap)}});
}

Runner a_medic() {
  Runner runner;
  runner.state.player_class = PlayerClass::medic;
  return runner;
}

/// Throws with no pause and no recharge, so that only the bar decides.
int packs_in_a_full_bar(Runner runner) {
  for (int packs = 0;; ++packs) {
    runner.state.held = 0;
    runner.state.timers(Ability::pack) = {};
    if (packs > 0) ++runner.state.charge_spent_ticks;
    if (!runner.tick(press(Button::special)).contains(Ability::pack)) return packs;
  }
}

TEST(Jump, SetsVerticalSpeedOnTheGroundOrInTheAir) {
  for (Runner runner : {Runner(), Runner({}, {}, {0, 0, -900}), Runner({}, {}, {0, 0, 900})}) {
    EXPECT_EQ(runner.tick(jump_key), AbilitySet{Ability::jump});
    EXPECT_EQ(runner.state.velocity.z, 270 - 800.0F / 64);
  }
}

TEST(Jump, NeedsAFreshPress) {
  Runner runner;
  runner.tick(jump_key);
  for (int i = 0; i < 128; ++i) ASSERT_TRUE(runner.tick(jump_key).empty());
}

TEST(Jump, HasThreeUsesAQuarterSecondApartUntilLanding) {
  Runner runner;
  runner.tick(jump_key);
  for (int again = 0; again < 2; ++again) {
    EXPECT_EQ(runner.ticks_until_ready(Ability::jump), quarter_second);
    runner.tick(jump_key);
  }
  EXPECT_GT(runner.ticks_until_ready(Ability::jump), 3 * quarter_second);
  EXPECT_TRUE(runner.state.on_ground);
  EXPECT_EQ(runner.state.timers(Ability::jump), AbilityTimers{});
}

TEST(Jump, LandingClearsItsWait) {
  Runner runner(yard({block({-99, -99, 58}, {99, 99, 70})}));
  runner.tick(jump_key);
  EXPECT_LT(runner.ticks_until_ready(Ability::jump), quarter_second / 2);
}

TEST(WallJump, PushesUpAndAwayAndSpendsNoJump) {
  Runner runner = beside_wall({-1, 0, 0}, 0.5);
  runner.state.velocity = {100, 50, -300};
  EXPECT_EQ(runner.tick(jump_key), AbilitySet{Ability::wall_jump});
  EXPECT_EQ(runner.state.velocity, (Vec3{-240, 50, 270 - 800.0F / 64}));
  EXPECT_EQ(runner.state.timers(Ability::jump).uses_spent, 0);
}

TEST(WallJump, NeedsAWallWithinOneUnitThatLeansNoMoreThan03) {
  const auto works = [](Vec3d normal, double gap) {
    return beside_wall(normal, gap).tick(jump_key).contains(Ability::wall_jump);
  };
  for (const Vec3d normal : {Vec3d{1, 0, 0}, Vec3d{0, -1, 0}, Vec3d{-1, 1, 0}, Vec3d{1, 3, 0},
                             Vec3d{0.957, 0, 0.29}, Vec3d{0.677, 0.677, -0.29}}) {
    EXPECT_TRUE(works(normal, 0.98));
    EXPECT_FALSE(works(normal, 1.02));
  }
  EXPECT_FALSE(works({0.951, 0, 0.31}, 0.5));
  EXPECT_FALSE(works({0.951, 0, -0.31}, 0.5));
}

TEST(WallJump, OnTheGroundThePressIsAJumpWhichMakesItWait) {
  Runner runner(yard({block({15.5, -99, 0}, {99, 99, 999})}));
  EXPECT_EQ(runner.tick(jump_key), AbilitySet{Ability::jump});
  EXPECT_EQ(runner.ticks_until_ready(Ability::wall_jump), quarter_second);
}

TEST(WallJump, BlocksWalkingAndBothJumpsForAQuarterSecond) {
  Runner runner = beside_wall({-1, 0, 0}, 0.5);
  runner.set("movement.wall_jump_away=0");
  runner.tick(jump_key);
  EXPECT_EQ(Runner(runner).ticks_until_ready(Ability::wall_jump), quarter_second);
  EXPECT_EQ(runner.state.timers(Ability::jump).wait_ticks, quarter_second);
  EXPECT_EQ(runner.run_until([&] { return runner.speed() > 0; }, facing(90, forward)),
            quarter_second);
}

TEST(WallJump, HasNoLimitOfUsesAndRefillsOnLanding) {
  Runner runner(yard({block({15.5, -99, 0}, {99, 99, 60000})}), {0, 0, 1});
  runner.set("movement.wall_jump_away=0");
  for (int i = 0; i < 300; ++i) {
    ASSERT_TRUE(runner.tick(jump_key).contains(Ability::wall_jump));
    runner.run(quarter_second);
  }
  runner.tick(jump_key);
  runner.state.position.z = runner.state.velocity.z = 0;
  runner.tick();
  EXPECT_EQ(runner.state.timers(Ability::wall_jump).wait_ticks, 0);
  EXPECT_GT(runner.state.timers(Ability::walk).wait_ticks, 0);
}

TEST(Fly, StartsOnlyInTheAir) { EXPECT_FALSE(Runner().tick(fly_key).contains(Ability::fly)); }

TEST(Fly, HasNoGravityForFiveSecondsAndThenRestsForFive) {
  Runner runner = in_the_sky();
  EXPECT_EQ(runner.tick(fly_key), AbilitySet{Ability::fly});
  EXPECT_EQ(Runner(runner).ticks_until_ready(Ability::fly), 10 * 64);
  EXPECT_EQ(Runner(runner).ticks_until_ready(Ability::jump), 5 * 64);
  EXPECT_EQ(runner.state.timers(Ability::wall_jump).wait_ticks, 5 * 64);
  EXPECT_EQ(runner.run_until([&] { return runner.state.velocity.z < 0; }), 5 * 64);
}

TEST(Fly, AFlightShorterThanItsWaitStillBlocksForTheWait) {
  Runner runner = in_the_sky();
  runner.set("abilities.fly.duration_ms=50");
  runner.tick(fly_key);
  EXPECT_EQ(runner.ticks_until_ready(Ability::jump), quarter_second);
}

TEST(Fly, IsSteeredAlongTheViewAndEndedByLanding) {
  Runner runner(yard(), {0, 0, 100});
  runner.tick(fly_key);
  runner.run(64, {.forward = full_axis, .pitch = -quarter_turn});
  EXPECT_EQ(runner.state.velocity, (Vec3{0, 0, 320}));
  EXPECT_LT(runner.run_until_landed({.forward = full_axis, .pitch = quarter_turn}), 3 * 64);
  EXPECT_EQ(runner.state.timers(Ability::fly), AbilityTimers{});
  EXPECT_EQ(runner.tick(jump_key), AbilitySet{Ability::jump});
  EXPECT_EQ(runner.tick(fly_key), AbilitySet{Ability::fly});
}

TEST(Fly, AKeyDoesNotCancelABlast) {
  Runner runner = in_the_sky();
  runner.tick(fly_key);
  knock_back(runner.state, {-1000, 0, 0}, runner.settings);
  runner.tick(forward);
  EXPECT_FLOAT_EQ(runner.state.velocity.x, -1000 + 1280.0F / 64 / 10);
}

TEST(Fly, SteeringMatchesItsTable) {
  const auto rows = read_vectors("steer.csv");
  ASSERT_GT(rows.size(), 40U);
  for (const VectorRow& row : rows) {
    EXPECT_NEAR(steer(row.number("velocity"), row.number("top"), row.number("change"),
                      MovementSettings{}.fly_brake_factor),
                row.number("want"), 0.01);
  }
}

TEST(Abilities, AClassHasOnlyThoseThatItLists) {
  const Input weapons = press(Button::fire, press(Button::special, press(Button::revive)));
  EXPECT_EQ(Runner().tick(weapons), (AbilitySet{Ability::rifle, Ability::grenade}));
  EXPECT_EQ(a_medic().tick(weapons), (AbilitySet{Ability::rifle, Ability::pack, Ability::revive}));

  Runner runner;
  runner.set("classes.soldier.abilities=rifle");
  EXPECT_TRUE(runner.tick(press(Button::jump, forward)).empty());
  EXPECT_EQ(runner.speed(), 0);
}

TEST(Abilities, TheTableDecidesButtonUsesAndRefill) {
  Runner runner;
  runner.set("abilities.jump.button=use");
  runner.set("abilities.jump.uses=1");
  runner.set("abilities.jump.refill_on_landing=false");
  EXPECT_TRUE(runner.tick(jump_key).empty());
  EXPECT_EQ(runner.tick(press(Button::use)), AbilitySet{Ability::jump});
  EXPECT_EQ(runner.ticks_until_ready(Ability::jump), -1);
}

TEST(Abilities, OnlyTheFirstOnAButtonFires) {
  Runner runner = a_medic();
  runner.set("classes.medic.abilities=all");
  EXPECT_EQ(runner.tick(press(Button::special)), AbilitySet{Ability::grenade});
  runner.tick();
  EXPECT_EQ(runner.tick(press(Button::special)), AbilitySet{Ability::pack});
}

TEST(Abilities, OneThatIsCutShortLeavesALongerWaitAlone) {
  Runner runner(yard(), {0, 0, 5}, {0, 0, -100});
  runner.set("abilities.fly.blocks=rifle");
  runner.set("abilities.fly.wait_ms=6000");
  runner.tick(fly_key);
  EXPECT_EQ(runner.ticks_until_ready(Ability::rifle), 6 * 64);
}

TEST(Weapons, OnlyTheRifleKeepsFiringWhileHeld) {
  Runner runner;
  int shots = 0;
  int grenades = 0;
  for (int i = 0; i < 10 * 64; ++i) {
    const AbilitySet fired = runner.tick(press(Button::fire, press(Button::special)));
    shots += fired.contains(Ability::rifle);
    grenades += fired.contains(Ability::grenade);
  }
  EXPECT_EQ(shots, 80);
  EXPECT_EQ(grenades, 1);
}

TEST(Charge, APackCostsAQuarterOr15PercentFromLevelTwo) {
  for (const int level : {0, 1, 2, 4}) {
    Runner runner = a_medic();
    runner.state.first_aid_level = static_cast<std::uint8_t>(level);
    runner.tick(press(Button::special));
    EXPECT_FLOAT_EQ(charge_of(runner.state, runner.settings), level < 2 ? 0.75F : 0.85F);
    EXPECT_EQ(runner.ticks_until_ready(Ability::pack), 32);
  }
}

TEST(Charge, AFullBarHoldsExactlyFourPacksAtEveryTickRate) {
  Runner runner = a_medic();
  for (int rate = min_tick_rate; rate <= max_tick_rate; ++rate) {
    runner.settings.tick_rate = rate;
    EXPECT_EQ(packs_in_a_full_bar(runner), 4) << rate;
  }
}

TEST(Charge, RefillsFromEmptyIn45SecondsAndNoFurther) {
  Runner runner = a_medic();
  runner.set("medic.pack_cost_percent=100");
  runner.tick(press(Button::special));
  EXPECT_EQ(charge_of(runner.state, runner.settings), 0);
  EXPECT_EQ(runner.ticks_until_ready(Ability::pack), 45 * 64);
  runner.run(64);
  EXPECT_EQ(charge_of(runner.state, runner.settings), 1);
}

}  // namespace
}  // namespace tallyho::test
