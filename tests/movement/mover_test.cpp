#include <gtest/gtest.h>

#include "tests/movement/runner.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::test {
namespace {

constexpr Vec3 aboard = up * (platform_thickness + skin);

Geometry yard_with(const std::function<void(Geometry&)>& add) {
  Geometry geometry = yard();
  add(geometry);
  return geometry;
}

Geometry lift_yard() {
  return yard_with([](Geometry& yard) { add_lift(yard, {}); });
}

Geometry door_yard() {
  return yard_with([](Geometry& yard) { add_door(yard, {}); });
}

/// A wall at x = 100, and a block that slides up to it from x = 0 in 1 s.
Geometry press_yard(Actuator actuator) {
  actuator.starts_active = true;
  return yard_with([&](Geometry& yard) {
    yard.solids.push_back(block({100, -500, 0}, {200, 500, 200}));
    add_mover(yard, actuator, {{-100, -100, 0}, {0, 100, 100}}, {{}, {1000, {100, 0, 0}}});
  });
}

TEST(Lift, WaitsForARiderTakesThemUpAndStaysUntilTheyLeave) {
  for (const int rate : tick_rates) {
    Runner runner(lift_yard(), {-200, 0, 0});
    runner.settings.tick_rate = rate;
    runner.run(rate);
    EXPECT_EQ(runner.offset_of(0), Vec3{});

    runner.run_until([&] { return runner.state.position.x > -50; }, forward);
    runner.run(4 * rate);
    EXPECT_NEAR(runner.state.position.z, lift_rise + platform_thickness, 0.1) << rate;
    EXPECT_EQ(runner.state.ground_mover, 0);

    runner.run_until([&] { return runner.state.position.x > 100; }, forward);
    runner.run(3 * rate);
    EXPECT_EQ(runner.state.ground_mover, no_mover);
    EXPECT_NEAR(runner.state.position.z, lift_rise + platform_thickness, 0.1) << rate;
    EXPECT_EQ(runner.offset_of(0), Vec3{}) << rate;
  }
}

TEST(Lift, TurnsBackFromAPlayerUnderIt) {
  Geometry geometry = lift_yard();
  geometry.actuators[0].triggers.clear();
  geometry.actuators[0].starts_active = true;
  Runner runner(geometry, {-200, 0, 0});
  runner.run(second);
  runner.state.position = up * skin;
  for (int i = 0; i < 10 * second; ++i) {
    runner.tick();
    ASSERT_FALSE(runner.in_solid()) << i;
    ASSERT_LT(runner.state.position.z, 1);
  }
  EXPECT_GE(runner.offset_of(0).z, 56);
}

TEST(Platforms, CarryARiderWithNoSlipAndNoTickInTheAir) {
  for (const auto add : {add_train, add_bobbing_platform}) {
    for (const Vec3 origin : {Vec3{}, Vec3{30000, -30000, 30000}}) {
      for (const int rate : tick_rates) {
        Geometry geometry;
        add(geometry, origin);
        Runner runner(geometry, origin + aboard);
        runner.settings.tick_rate = rate;
        runner.state.ground_mover = 0;
        runner.state.on_ground = true;
        for (int i = 0; i < 12 * rate; ++i) {
          runner.tick();
          ASSERT_EQ(runner.state.ground_mover, 0) << rate << " Hz, tick " << i;
          ASSERT_LT(distance(runner.state.position, origin + aboard + runner.offset_of(0)), 0.5);
        }
      }
    }
  }
}

TEST(Platforms, CanBeJumpedOnAndJumpedFromAtAnyMomentOfTheirTravel) {
  for (int wait = 0; wait < 3 * second; wait += 5) {
    Runner runner(yard_with([](Geometry& yard) { add_bobbing_platform(yard, {}); }), aboard);
    runner.run(8 + wait);
    ASSERT_TRUE(runner.tick(press(Button::jump)).contains(Ability::jump)) << wait;
    EXPECT_EQ(runner.state.ground_mover, no_mover);
    EXPECT_GT(runner.run_until_landed(), second / 4) << wait;
    EXPECT_EQ(runner.state.ground_mover, 0) << wait;
    EXPECT_FALSE(runner.in_solid());
  }
}

TEST(Platforms, LeaveBehindARiderWhomAWallStops) {
  Geometry geometry = yard({block({60, -50, 20}, {70, 50, 200})});
  add_train(geometry, {});
  Runner runner(geometry, aboard);
  runner.run(second + 6);
  EXPECT_NEAR(runner.state.position.x, 45, 0.1);
  EXPECT_NEAR(runner.offset_of(0).x, 170, 1) << "it was not blocked";
}

TEST(Door, OpensForARunnerInTimeAndShutsBehindThem) {
  for (const int rate : tick_rates) {
    Runner runner(door_yard(), {-400, 0, 0});
    runner.settings.tick_rate = rate;
    runner.run(rate / 2, forward);
    EXPECT_EQ(runner.offset_of(0), Vec3{});
    while (runner.state.position.x < 200) {
      runner.tick(forward);
      ASSERT_NEAR(runner.speed(), 320, 0.1) << rate;
    }
    EXPECT_EQ(runner.offset_of(1), -runner.offset_of(0));
    runner.run(2 * rate, forward);
    EXPECT_EQ(runner.offset_of(0), Vec3{});
  }
}

TEST(Door, StaysOpenForAPlayerInTheDoorway) {
  Runner runner(door_yard(), {-60, 0, 0});
  runner.run(second / 2);
  for (int i = 0; i < 5 * second; ++i) {
    runner.tick();
    ASSERT_EQ(runner.offset_of(0), (Vec3{0, 64, 0}));
  }
}

TEST(Door, DoesNotOpenForTheDead) {
  Runner runner(door_yard(), {-60, 0, 0});
  knock_down(runner.state);
  runner.run(second);
  EXPECT_EQ(runner.offset_of(0), Vec3{});
}

TEST(Door, ThatAButtonOpensIsAWallUntilItsDelayIsOver) {
  Geometry geometry = yard();
  add_button(geometry, {-200, 0, 0}, {add_door(geometry, {}, false), 500});
  Runner runner(geometry, {-100, 0, 0});
  runner.run(second, forward);
  EXPECT_NEAR(runner.state.position.x, -19, 0.1);

  runner.run_until([&] { return runner.offset_of(2) != Vec3{}; }, facing(180, forward));
  EXPECT_EQ(runner.run_until([&] { return runner.offset_of(0) != Vec3{}; }), second / 2);
  runner.run(second, forward);
  EXPECT_GT(runner.state.position.x, 30);
}

TEST(Actuators, KeepToTheirCycle) {
  const auto ends_after_two_presses = [](Cycle cycle) {
    Geometry geometry;
    add_mover(geometry, {.cycle = cycle, .wait_ms = 250}, {{}, {9, 9, 9}}, {{}, {500, up}});
    const World world(geometry);
    Movers movers(world, second);
    movers.activate(0, 1);
    const float first = movers.offset_at(0, 1 + 2 * second + second / 4).z;
    movers.activate(0, 1 + 3 * second);
    return std::pair(first, movers.offset_at(0, 1 + 5 * second + second / 4).z);
  };
  EXPECT_EQ(ends_after_two_presses(Cycle::returns), std::pair(0.0F, 0.0F));
  EXPECT_EQ(ends_after_two_presses(Cycle::stays), std::pair(1.0F, 1.0F));
  EXPECT_EQ(ends_after_two_presses(Cycle::toggles), std::pair(1.0F, 0.0F));
  EXPECT_EQ(ends_after_two_presses(Cycle::loops), std::pair(0.5F, 0.5F));
}

TEST(Blocking, AMoverPushesAPlayerToAWallAndThenTurnsBack) {
  Runner runner(press_yard({.wait_ms = 5000}), {40, 0, 0});
  runner.run_until([&] { return !runner.last.blocked.all().empty(); });
  EXPECT_NEAR(runner.state.position.x, 85, 2);
  EXPECT_FALSE(runner.in_solid());
  runner.run(second);
  EXPECT_EQ(runner.offset_of(0), Vec3{});
}

TEST(Blocking, ACrusherPressesOnAndGoesOnOnceThePlayerIsGone) {
  Runner runner(press_yard({.cycle = Cycle::stays, .crushes = true}), {40, 0, 0});
  runner.run(second);
  for (int i = 0; i < second; ++i) {
    runner.tick();
    ASSERT_TRUE(runner.last.blocked.contains(0));
    ASSERT_FALSE(runner.in_solid());
  }
  runner.run(2 * second, facing(90, forward));
  EXPECT_GT(runner.state.position.y, 115);
  EXPECT_EQ(runner.offset_of(0).x, 100);
}

TEST(ObstacleCourse, RandomInputNeverEndsInASolid) {
  Geometry geometry;
  const std::vector<Obstacle> obstacles = add_obstacle_course(geometry, {20000, -9000, 3000});
  const Runner fresh(geometry);
  Random random(6);
  for (const int rate : tick_rates) {
    for (int run = 0; run < 90; ++run) {
      const Obstacle& obstacle = obstacles[run % obstacles.size()];
      Runner runner = fresh;
      runner.settings.tick_rate = rate;
      runner.state.position = obstacle.start;
      Input input;
      for (int i = 0; i < 5 * rate; ++i) {
        // Standing still is what gets a player caught.
        input = next_random_input(random, input);
        runner.tick(i / (rate / 2) % 2 == 0 ? input.released() : input);
        ASSERT_FALSE(runner.in_solid()) << obstacle.name << ", run " << run << ", tick " << i;
        ASSERT_GE(runner.state.position.z, 3000);
      }
    }
  }
}

TEST(ObstacleCourse, NorDoesItInARoomFullOfMoversThatCross) {
  Random random(7);
  const auto any = [&](float most) {
    return Vec3{random.between(-most, most), random.between(-most, most), random.between(0, most)};
  };
  int blocks = 0;
  for (int run = 0; run < 150; ++run) {
    Geometry geometry = yard({block({-300, -300, 0}, {-150, 300, 900}), slope(35, 100, 400),
                              block({-300, -300, 200}, {300, 300, 220})});
    for (int i = 0; i < 4; ++i) {
      const Actuator actuator{.cycle = Cycle::loops, .starts_active = true, .crushes = true};
      const Vec3 centre = direction_of(from_degrees(90 * i)) * 130 + up * random.between(0, 99);
      add_mover(geometry, actuator, Box{}.grown(random.between(10, 70)).moved(centre),
                {{}, {700, any(60) - centre}, {1100, any(99) - centre}, {2000, {}}});
    }
    Runner runner(geometry, up * skin);
    Input input;
    for (int i = 0; i < 4 * second; ++i) {
      runner.tick(run % 2 == 0 ? idle : input = next_random_input(random, input));
      ASSERT_FALSE(runner.in_solid()) << "run " << run << ", tick " << i;
      blocks += runner.last.blocked.all().empty() ? 0 : 1;
    }
  }
  EXPECT_GT(blocks, 1000);
}

}  // namespace
}  // namespace tallyho::test
