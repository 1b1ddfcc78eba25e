// What simulation 2 mends. Each is also run on simulation 1, where it must still go wrong.
#include <gtest/gtest.h>

#include "tests/movement/runner.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::test {
namespace {

Runner runner_at(int version, int rate, Geometry geometry, Vec3 position, Vec3 velocity = {}) {
  Runner runner(std::move(geometry), position, velocity);
  runner.settings.version = version;
  runner.settings.tick_rate = rate;
  return runner;
}

/// Of 40 players who are thrown at a trigger 2 thick, each from a little further back.
int count_missed(int version, const std::function<void(Geometry&, const Brush&)>& add) {
  Geometry geometry;
  add(geometry, block({400, -999, -999}, {402, 999, 999}));
  int missed = 0;
  for (const int rate : tick_rates) {
    for (int i = 0; i < 10; ++i) {
      Runner runner =
          runner_at(version, rate, geometry, {static_cast<float>(-13 * i), 0, 0}, {3000, 0, 0});
      runner.set("movement.limit_speed=false");
      runner.run(rate / 4);
      missed += runner.state.velocity.x == 3000 ? 1 : 0;
    }
  }
  return missed;
}

TEST(ThinTriggers, CatchEveryPlayerAtAnySpeed) {
  const auto teleporter = [](Geometry& geometry, const Brush& volume) {
    geometry.teleporters.push_back({volume, {0, 5000, 0}});
  };
  const auto pad = [](Geometry& geometry, const Brush& volume) {
    geometry.pads.push_back({volume, up * 500});
  };
  EXPECT_EQ(count_missed(2, teleporter), 0);
  EXPECT_EQ(count_missed(2, pad), 0);
  EXPECT_GT(count_missed(1, teleporter), 10);
  EXPECT_GT(count_missed(1, pad), 10);
}

TEST(ThinTriggers, ThoseOfActuatorsToo) {
  Geometry geometry;
  geometry.actuators.push_back(
      {.cycle = Cycle::stays, .triggers = {block({400, -999, -999}, {402, 999, 999})}});
  Runner runner = runner_at(2, 20, geometry, {}, {3000, 0, 0});
  runner.set("movement.limit_speed=false");
  runner.run(5);
  EXPECT_TRUE(runner.movers->states()[0].active);
}

/// The least speed on the way up a flight of 24, for players who start at several distances.
float least_speed_on_stairs(int version, int rate, float rise, int speed, bool jumps) {
  Geometry geometry = yard();
  add_stairs(geometry, {}, 24, rise, 16);
  auto least = static_cast<float>(speed);
  for (int i = 0; i < 12; ++i) {
    Runner runner = runner_at(version, rate, geometry, {static_cast<float>(-20 - 11 * i), 0, skin},
                              {static_cast<float>(speed), 0, 0});
    runner.set("movement.speed=" + std::to_string(speed));
    runner.tick(jumps ? press(Button::jump, forward) : forward);
    for (int tick = 0; tick < 3 * rate && runner.state.position.x < 300; ++tick) {
      runner.tick(forward);
      least = std::min(least, runner.speed());
      EXPECT_FALSE(runner.in_solid());
    }
  }
  return least;
}

TEST(Stairs, AJumpOnToThemKeepsItsSpeed) {
  for (const int rate : tick_rates) {
    for (const float rise : {4.0F, 8.0F, 16.0F})
      EXPECT_NEAR(least_speed_on_stairs(2, rate, rise, 320, true), 320, 1) << rate << " " << rise;
  }
  EXPECT_EQ(least_speed_on_stairs(1, 64, 8, 320, true), 0);
}

TEST(Stairs, ARunUpThemKeepsItsSpeedAtEveryTickRate) {
  for (const int rate : tick_rates) {
    for (const int speed : {320, 660, 1200})
      EXPECT_NEAR(least_speed_on_stairs(2, rate, 16, speed, false), speed, 1) << rate;
  }
  EXPECT_EQ(least_speed_on_stairs(1, 32, 16, 660, false), 0);
}

TEST(Stairs, AreNoHelpUpAWallThatAJumpDoesNotClear) {
  const auto highest_mounted = [](int version) {
    for (int height = 70;; --height) {
      Runner runner =
          runner_at(version, 64, yard({block({20, -99, 0}, {999, 99, static_cast<float>(height)})}),
                    up * skin);
      runner.tick(press(Button::jump, forward));
      runner.run(second, forward);
      if (runner.state.position.z > 1) return height;
    }
  };
  EXPECT_EQ(highest_mounted(2), highest_mounted(1));
}

Runner in_crevice(int version, int rate, double degrees) {
  Geometry geometry;
  add_crevice(geometry, {}, degrees);
  Runner runner = runner_at(version, rate, geometry, {7, -230, 150});
  runner.run(2 * rate);
  return runner;
}

TEST(Crevice, IsGroundToWalkAlongAndJumpFrom) {
  for (const int rate : tick_rates) {
    for (const double degrees : {50.0, 60.0, 80.0}) {
      Runner runner = in_crevice(2, rate, degrees);
      for (int jump = 0; jump < 5; ++jump) {
        ASSERT_TRUE(runner.state.on_ground) << rate << " Hz, " << degrees;
        ASSERT_TRUE(runner.tick(press(Button::jump)).contains(Ability::jump));
        runner.run(2 * rate);
      }
      runner.run(rate, facing(90, forward));
      EXPECT_GT(runner.state.position.y, 50) << rate << " Hz, " << degrees;
    }
  }
  EXPECT_FALSE(in_crevice(1, 64, 60).state.on_ground);
}

TEST(Crevice, SoIsAPitButItsSidesCannotBeWalkedUp) {
  Runner runner(mesh([](double x, double y) { return 1.5 * std::hypot(x, y); }, 192), {9, 5, 150});
  runner.run(2 * second);
  EXPECT_TRUE(runner.state.on_ground);
  const float bottom = runner.state.position.z;
  runner.run(3 * second, facing(20, forward));
  EXPECT_LT(runner.state.position.z, bottom + 20);
}

TEST(Teleporters, InALoopTakeAPlayerOnceUntilTheyStepClear) {
  const auto count_teleports = [](int version) {
    Geometry geometry = yard();
    geometry.teleporters = {{block({-20, -20, 0}, {20, 20, 64}), {0, 500, 1}, 0, true},
                            {block({-20, 480, 0}, {20, 520, 64}), {0, 0, 1}, 0, true}};
    Runner runner = runner_at(version, 64, geometry, up);
    int count = 0;
    for (int i = 0; i < 2 * second; ++i) {
      runner.tick(facing(i < second / 2 ? 0 : 180, forward));
      count += runner.last.teleported ? 1 : 0;
    }
    return count;
  };
  EXPECT_EQ(count_teleports(2), 2);
  EXPECT_EQ(count_teleports(1), 2 * second);
}

}  // namespace
}  // namespace tallyho::test
