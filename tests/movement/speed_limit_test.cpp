#include <gtest/gtest.h>

#include "shared/sim/movement/move_context.hpp"
#include "shared/util/error.hpp"
#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

Geometry yard_with_pad(Vec3 velocity, int flight_ms) {
  Geometry geometry = yard();
  geometry.pads.push_back({block({-8, -8, 0}, {8, 8, 1}), velocity, flight_ms});
  return geometry;
}

int ticks_until_capped(Runner& runner) {
  return runner.run_until([&] { return runner.speed() < 1000; });
}

TEST(SpeedLimit, MatchesItsTable) {
  const auto rows = read_vectors("speed_limit.csv");
  ASSERT_GT(rows.size(), 100U);
  for (const VectorRow& row : rows) {
    SimSettings settings;
    settings.movement.speed = row.number("speed");
    settings.movement.limit_speed = row.number("enabled") != 0;
    PlayerState state{.velocity = row.vector("v"),
                      .duck = or_throw(parse_name<Duck>(row.cells.at("duck"))),
                      .launched = row.number("launched") != 0,
                      .knockback_ticks = static_cast<std::uint16_t>(row.number("knockback_ticks")),
                      .push_ticks = static_cast<std::uint16_t>(row.number("push_ticks"))};
    limit_speed(state, settings);
    EXPECT_LT(distance(state.velocity, row.vector("want_v")), 0.01) << &row - rows.data();
  }
}

TEST(SpeedLimit, At660TheCapsAre825And1188) {
  Runner runner = in_the_sky();
  runner.set("movement.speed=660");
  knock_back(runner.state, {2000, 0, 0}, runner.settings);
  runner.run(20);
  EXPECT_NEAR(runner.speed(), 1188, 0.01);
  runner.state.launched = false;
  runner.tick();
  EXPECT_NEAR(runner.speed(), 825, 0.01);
}

TEST(SpeedLimit, ABlastLiftsItForAFifthOfASecondThenEasesItUntilLanding) {
  Runner runner;
  knock_back(runner.state, {2000, 0, 400}, runner.settings);
  EXPECT_EQ(ticks_until_capped(runner), 13);
  runner.run(30);
  EXPECT_NEAR(runner.speed(), 1.8 * 320, 0.01);
  runner.run_until_landed();
  EXPECT_FALSE(runner.state.launched);
  EXPECT_NEAR(runner.speed(), 1.25 * 320, 0.01);
}

TEST(SpeedLimit, LaunchedOutlastsTheGroundUntilBothTimersHaveRunOut) {
  for (const std::uint16_t push_ticks : {std::uint16_t{5}, std::uint16_t{20}}) {
    Runner runner;
    knock_back(runner.state, {100, 0, 0}, runner.settings);
    runner.state.push_ticks = push_ticks;
    EXPECT_EQ(runner.run_until([&] { return !runner.state.launched; }), push_ticks == 5 ? 13 : 20);
  }
}

TEST(Pad, SetsVelocityAndLiftsTheLimitForHalfASecond) {
  Runner runner(yard_with_pad({1500, 0, 900}, 0), {}, {0, 100, 0});
  runner.tick();
  EXPECT_EQ(runner.state.velocity, (Vec3{1500, 0, 900}));
  EXPECT_EQ(ticks_until_capped(runner), 32);
  EXPECT_NEAR(runner.speed(), 1.8 * 320, 0.01);
}

TEST(Pad, WithATargetLiftsTheLimitUntilArrival) {
  Runner runner(yard_with_pad({1500, 0, 900}, 1125));
  runner.tick();
  EXPECT_EQ(ticks_until_capped(runner), 72);
  EXPECT_NEAR(runner.state.position.x, 1500 * 1.125, 0.1);
  EXPECT_NEAR(runner.state.position.z, 900.0 * 900 / 1600, 0.1);
}

TEST(Pad, LeavesAPlayerWhoIsDownWithinReachOfAMedic) {
  Runner runner(yard_with_pad({0, 0, 900}, 0));
  knock_down(runner.state);
  runner.run(2);
  EXPECT_EQ(runner.state.position, Vec3{});
}

TEST(Teleporter, SendsThePlayerOutAlongItsYaw) {
  Geometry geometry = yard();
  geometry.teleporters.push_back({block({10, -9, 0}, {20, 9, 60}), {500, 600, 10}, quarter_turn});
  const World world(geometry);
  EXPECT_FALSE(step({.position = {-6, 0, 0}}, idle, {}, world).teleported);

  const StepResult result = step({}, forward, {}, world);
  EXPECT_TRUE(result.teleported);
  EXPECT_EQ(result.state.position, (Vec3{500, 600, 10}));
  EXPECT_EQ(result.state.velocity, (Vec3{0, 300, 0}));
  EXPECT_EQ(result.state.yaw, quarter_turn);
}

}  // namespace
}  // namespace tallyho::test
