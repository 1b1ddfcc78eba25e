#include <gtest/gtest.h>

#include "server/level/load.hpp"
#include "tests/movement/runner.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

/// Random play from each spawn point in turn, with a blast now and then.
void expect_clean_random_play(const level::Level& level) {
  Runner runner(level.geometry);
  Random random(6);
  Input input;
  int ticks_on_ground = 0;
  for (std::size_t life = 0; life < 24; ++life) {
    runner.state = {.position = level.spawns.at(life % level.spawns.size()).position};
    runner.settings.tick_rate = std::array{20, 64, 128}[life % 3];
    for (int i = 0; i < 600; ++i) {
      if (i % 200 == 199) {
        const Vec3 away = direction_of(input.yaw, input.pitch);
        knock_back(runner.state, away * 3500, runner.settings);
      }
      runner.tick(input = next_random_input(random, input));
      ASSERT_FALSE(runner.in_solid()) << "life " << life << ", tick " << i;
      ticks_on_ground += runner.state.on_ground;
    }
  }
  EXPECT_GT(ticks_on_ground, 500);
}

/// A player dropped on the middle of each pad comes within a body's length of its target.
void expect_pads_reach_their_targets(const level::Level& level) {
  Runner runner(level.geometry);
  for (const Pad& pad : level.geometry.pads) {
    if (pad.flight_ms == 0) continue;
    const Vec3 centre = pad.volume.bounds.centre();
    const float seconds = static_cast<float>(pad.flight_ms) / 1000;
    const Vec3 target = centre + pad.velocity * seconds - up * (400 * seconds * seconds);
    runner.state = {.position = centre};
    while (runner.in_solid()) runner.state.position.z += 1;
    float nearest = world_extent;
    for (int i = 0; i < runner.settings.ticks(pad.flight_ms + 500); ++i) {
      runner.tick();
      const Box body = hull_of(runner.state, runner.settings).moved(runner.state.position);
      nearest = std::min(nearest, distance(body.closest_point(target), target));
    }
    EXPECT_LT(nearest, 56) << "the pad at " << centre.x << " " << centre.y << " " << centre.z;
  }
}

TEST(Farm, RandomPlayNeverEndsInASolidAndPadsReachTheirTargets) {
  const level::Level farm = level::load_level(std::string(level::builtin_level));
  ASSERT_FALSE(farm.geometry.pads.empty());
  expect_clean_random_play(farm);
  expect_pads_reach_their_targets(farm);
}

class RealMap : public testing::TestWithParam<const char*> {};

TEST_P(RealMap, RandomPlayNeverEndsInASolidAndPadsReachTheirTargets) {
  OUTSIDE_FILE_OR_SKIP(path, "maps/" + std::string(GetParam()) + ".map");
  const level::Level level = level::load_level(path);
  expect_clean_random_play(level);
  expect_pads_reach_their_targets(level);
}

INSTANTIATE_TEST_SUITE_P(Movement, RealMap,
                         testing::Values("ericw_qbspfeatures", "halflife_hlu_demo",
                                         "librequake_e1m1", "librequake_lqdm2", "openarena_dm17ish",
                                         "openarena_kaos", "quake_dm2", "spirit2dm9"),
                         [](const auto& entry) { return std::string(entry.param); });

}  // namespace
}  // namespace tallyho::test
