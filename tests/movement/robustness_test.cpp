#include <bit>
#include <numbers>

#include <gtest/gtest.h>

#include "shared/sim/collision/brush_builder.hpp"
#include "shared/sim/movement/slide_move.hpp"
#include "shared/util/error.hpp"
#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

constexpr std::array<Vec3d, 2> near_and_far{Vec3d{}, Vec3d{32768, -32768, 32768}};

Geometry ramp_in_pieces(double degrees, int piece, Vec3d origin) {
  Geometry geometry;
  for (int x = -1920; x < 1920; x += piece) {
    geometry.solids.push_back(slope(degrees, x, x + piece, origin));
  }
  return geometry;
}

bool is_sane(const PlayerState& state, float max_velocity) {
  return is_finite(state.position) && is_finite(state.velocity) &&
         Box{}.grown(world_extent).contains(state.position) &&
         Box{}.grown(max_velocity).contains(state.velocity);
}

Input any_bytes(Random& random) { return std::bit_cast<Input>(random.next()); }

/// A bit of everything, close together.
Geometry playground() {
  Geometry geometry =
      yard({slope(30, 100, 300), slope(-60, -300, -100), block({40, -99, 0}, {48, 99, 40})});
  geometry.pads.push_back({block({0, 100, 0}, {50, 150, 8}), {0, -500, 600}, 2000000000});
  geometry.teleporters.push_back({block({-50, -150, 0}, {0, -100, 60}), {0, 0, 1}});
  geometry.vaults.push_back({{{-50, -50, 0}, {40, 50, 56}}, {{{{60, -50, 0}, {99, 50, 56}}}}});
  return geometry;
}

TEST(Seams, SlidingOverThemEndsAtTheSameSpeedAsOverOneBrush) {
  for (const Vec3d origin : near_and_far) {
    for (const double degrees : {10.0, 30.0, 50.0, 70.0}) {
      for (const float speed : {-900.0F, -200.0F, 300.0F, 900.0F}) {
        const auto velocity_after_slide = [&](int piece) {
          Runner runner(ramp_in_pieces(degrees, piece, origin), to_float(origin) + up * 45,
                        {speed, 70, 0});
          runner.set("movement.limit_speed=false");
          runner.set("movement.friction=0");
          runner.run(100);
          return runner.state.velocity;
        };
        EXPECT_LT(distance(velocity_after_slide(40), velocity_after_slide(3840)), 0.5)
            << degrees << " degrees at " << speed << ", " << origin.x << " out";
      }
    }
  }
}

TEST(Seams, WalkingOverAMeshNeverCatchesOrLeavesTheGround) {
  const std::array<std::function<double(double, double)>, 3> terrains{
      [](double, double) { return 0; }, [](double x, double y) { return 0.3 * x - 0.4 * y; },
      [](double x, double y) { return 30 * std::sin(x / 70) + 25 * std::cos(y / 50); }};
  for (const Vec3d origin : near_and_far) {
    for (const auto& terrain : terrains) {
      Runner start(mesh(terrain, 480, origin), to_float(origin) + up * 60);
      start.run(64);
      for (int yaw = 0; yaw < 360; yaw += 15) {
        Runner runner = start;
        runner.state.velocity = direction_of(from_degrees(yaw)) * 320;
        for (int i = 0; i < 80; ++i) {
          const Vec3 before = runner.state.position;
          runner.tick(facing(yaw, forward));
          ASSERT_TRUE(runner.state.on_ground) << yaw;
          ASSERT_NEAR(runner.speed(), 320, 0.01) << yaw;
          ASSERT_NEAR(length(horizontal(runner.state.position - before)), 5, 0.05) << yaw;
        }
      }
    }
  }
}

TEST(Seams, RunningAlongASlantedWallOfTrianglesNeverCatches) {
  for (const Vec3d origin : near_and_far) {
    Geometry geometry{
        {block(to_float(origin) - Vec3{4000, 4000, 9}, to_float(origin) + Vec3{4000, 4000, 0})}};
    const Vec3d along{32, 13, 0};
    for (int i = -4; i < 100; ++i) {
      const Vec3d a = origin + along * i;
      const Vec3d rise{0, 0, 80};
      geometry.solids.push_back(make_triangle_brush(a, a + along, a + rise).value());
      geometry.solids.push_back(make_triangle_brush(a + rise, a + along, a + along + rise).value());
    }
    for (const double yaw : {22.15, 22.3, 25.0, 50.0}) {
      Runner runner(geometry, to_float(origin) + Vec3{0, -21.4F, 0});
      runner.run(128, facing(yaw, forward));
      const float cruising = runner.speed();
      for (int i = 0; i < 300; ++i) {
        runner.tick(facing(yaw, forward));
        ASSERT_GT(runner.speed(), std::max(250.0F, cruising - 1)) << yaw;
      }
    }
  }
}

TEST(Wedge, PushingIntoOneFallsAsInFreeFall) {
  for (const Vec3d origin : near_and_far) {
    for (int degrees = 5; degrees <= 90; degrees += 5) {
      for (const int heading : {0, 17, 45}) {
        const auto side = [&](double turn) {
          const double radians = (heading + turn) * std::numbers::pi / 180;
          return wall({std::cos(radians), std::sin(radians), 0}, origin);
        };
        const Vec3 inwards = direction_of(from_degrees(heading));
        const float clear_of_walls = 25 / sine(from_degrees(degrees / 2.0));
        Runner runner({{side(90 + degrees / 2.0), side(-90 - degrees / 2.0)}},
                      to_float(origin) - inwards * clear_of_walls, inwards * 400);
        runner.run(128, facing(heading + 2, forward));
        EXPECT_LT(runner.speed(), 31);
        EXPECT_NEAR(runner.state.velocity.z, -1600, 0.1) << degrees << " towards " << heading;
        EXPECT_NEAR(runner.state.position.z - origin.z, -1600, 1)
            << degrees << " towards " << heading;
      }
    }
  }
}

TEST(Rest, NothingDriftsOnAnyWalkableSlope) {
  for (const Vec3d origin : near_and_far) {
    for (const double degrees : {0.0, 3.0, 25.0, 45.0}) {
      Runner runner(ramp_in_pieces(degrees, 3840, origin), to_float(origin) + up * 20);
      runner.run(128);
      const PlayerState settled = runner.state;
      runner.run(640);
      EXPECT_TRUE(settled.on_ground);
      EXPECT_FALSE(first_difference(settled, runner.state)) << degrees;
    }
  }
}

TEST(Solids, NoWallIsCrossedAt3500) {
  const Brush sheet =
      make_triangle_brush({500, -9000, -9}, {500, 9000, -9}, {500, 0, 9000}).value();
  for (const int rate : {20, 64, 128}) {
    for (const float height : {0.0F, 300.0F}) {
      Runner runner(yard({sheet}), {0, 0, height}, {3500, 900, 0});
      runner.set("movement.limit_speed=false");
      runner.settings.tick_rate = rate;
      runner.run(rate, forward);
      EXPECT_NEAR(runner.state.position.x, 485, 0.5);
    }
  }
}

TEST(Solids, APlayerWhoIsPlacedJustInsideOneGetsOut) {
  Runner runner(yard(), {0, 0, -10});
  runner.tick();
  EXPECT_FALSE(runner.in_solid());
}

TEST(Solids, AMoveThatRoundsIntoOneIsNudgedOutOrUndone) {
  Runner runner;
  const BrushCache brush_cache(*runner.world);
  MoveContext move{runner.state, idle, runner.settings, runner.settings.movement, brush_cache};
  const Vec3 last_position{-5, 0, 0};
  runner.state.position.z = -skin / 2;
  leave_solids(move, last_position);
  EXPECT_EQ(runner.state.position, up * (skin / 2));
  runner.state.position.z = -1;
  leave_solids(move, last_position);
  EXPECT_EQ(runner.state.position, last_position);
}

TEST(Solids, RandomInputOnAJaggedMeshNeverEndsInOrUnderIt) {
  const auto jagged = [](double x, double y) {
    return 40 * std::sin(x * 0.7 + y * 1.3) + (x * x + y * y) / 200;
  };
  for (const Vec3d origin : near_and_far) {
    Runner runner(mesh(jagged, 480, origin), to_float(origin) + up * 60);
    runner.set("classes.soldier.abilities=walk,jump");
    Random random(3);
    Input input;
    for (int i = 0; i < 10000; ++i) {
      runner.tick(input = next_random_input(random, input));
      ASSERT_FALSE(runner.in_solid()) << i;
      ASSERT_GT(runner.state.position.z, origin.z - 41) << i;
    }
  }
}

TEST(Finite, WhateverTheInputBytes) {
  Runner runner(playground());
  Random random(4);
  for (int i = 0; i < 20000; ++i) {
    runner.tick(any_bytes(random));
    ASSERT_TRUE(is_sane(runner.state, 3500)) << i;
    ASSERT_FALSE(runner.in_solid()) << i;
  }
}

TEST(Finite, WhateverTheSettingsWithinTheirRanges) {
  Random random(5);
  const Runner fresh(playground());
  for (int round = 0; round < 150; ++round) {
    Runner runner = fresh;
    runner.state.player_class = static_cast<PlayerClass>(round % 2);
    SettingTable table;
    describe(table, runner.settings);
    for (const Setting& setting : table.all()) {
      if (setting.type != SettingType::number || random.chance(0.4F)) continue;
      const auto range = split(setting.allowed, " ");
      or_throw(setting.parse(random.chance(0.5F) ? range.front() : range.back()));
    }
    for (int i = 0; i < 200; ++i) {
      runner.tick(any_bytes(random));
      ASSERT_TRUE(is_sane(runner.state, runner.settings.movement.max_velocity)) << round;
      ASSERT_TRUE(std::isfinite(charge_of(runner.state, runner.settings))) << round;
    }
  }
}

}  // namespace
}  // namespace tallyho::test
