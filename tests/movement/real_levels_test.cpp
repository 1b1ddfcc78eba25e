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

/// Whether a player who is in the pad gets to the top of the arc that it is aimed along.
bool completes_arc(Runner runner, const Pad& pad) {
  // The arc starts where the player leaves the pad, which pushes for as long as it is touched.
  runner.run_until([&] { return runner.state.velocity != pad.velocity; });
  const float seconds = runner.state.velocity.z / 800;
  if (seconds < pad.velocity.z / 800 - 0.05F) return false;
  const Vec3 peak = runner.state.position + pad.velocity * seconds - up * (400 * seconds * seconds);
  const auto arrived = [&] {
    const bool passed_to_another_pad = runner.state.velocity.z > pad.velocity.z;
    if (passed_to_another_pad) return true;
    return hull_of(runner.state, runner.settings)
        .moved(runner.state.position)
        .grown(16)
        .contains(peak);
  };
  const int ticks = runner.run_until(arrived);
  return ticks > 0 && ticks < runner.settings.ticks(pad.flight_ms + 250);
}

/// Levels put scenery near some of a pad's arcs, so most of them must be completed, not all.
void expect_pads_reach_their_targets(const level::Level& level) {
  // Some levels hide a pad inside each lift, to show Quake III's bots the way up.
  Geometry geometry = level.geometry;
  geometry.movers.clear();
  Runner runner(std::move(geometry));
  for (const Pad& pad : level.geometry.pads) {
    if (pad.flight_ms == 0) continue;
    const Box& box = pad.volume.bounds;
    int tried = 0;
    int completed = 0;
    for (const float x : {0.1F, 0.5F, 0.9F}) {
      for (const float y : {0.1F, 0.5F, 0.9F}) {
        runner.state = {.position = box.min + Vec3{box.size().x * x, box.size().y * y, 0}};
        while (runner.in_solid()) runner.state.position.z += 1;
        if (!overlaps(pad.volume, hull_of({}, {}).moved(runner.state.position))) continue;
        ++tried;
        completed += completes_arc(runner, pad);
      }
    }
    EXPECT_GT(2 * completed, tried) << "the pad at " << box.min.x << " " << box.min.y;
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
