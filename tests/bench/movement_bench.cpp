#include <benchmark/benchmark.h>

#include "server/level/load.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"
#include "tests/support/files.hpp"

namespace tallyho {
namespace {

/// A moment of play, to be measured from.
struct PlayedTick {
  PlayerState state;
  Input input;
};

/// Players who run from each spawn point, turning and jumping now and then.
std::vector<PlayedTick> play_on(const level::Level& level, const World& world) {
  const SimSettings settings;
  Random random(1);
  std::vector<PlayedTick> ticks;
  for (std::size_t life = 0; life < 16; ++life) {
    PlayedTick now{{.position = level.spawns.at(life % level.spawns.size()).position},
                   {.forward = full_axis}};
    for (int i = 0; i < 512 && level.bounds.contains(now.state.position); ++i) {
      if (i % 32 == 0) now.input.yaw = wrap_angle(random.below(65536));
      now.input.buttons = random.chance(0.01F) ? bit_of(Button::jump) : 0;
      ticks.push_back(now);
      now.state = step(now.state, now.input, settings, world).state;
    }
  }
  return ticks;
}

/// Times `query` at moments of play that are far apart, as those of a server's players are.
template <typename Query>
void time_in_play(benchmark::State& timer, const std::string& map, Query query) {
  const auto path = map == level::builtin_level ? map : test::outside_file("maps/" + map + ".map");
  if (!path) return timer.SkipWithError("the map is absent; set TALLYHO_TEST_DATA");
  const level::Level level = level::load_level(*path);
  const World world(level.geometry);
  const std::vector<PlayedTick> ticks = play_on(level, world);
  std::size_t next = 0;
  for ([[maybe_unused]] auto iteration : timer) {
    benchmark::DoNotOptimize(query(world, ticks[next]));
    next = (next + 521) % ticks.size();
  }
}

void sweep_one_tick(benchmark::State& timer, const char* map) {
  const Box hull = hull_of({}, {});
  time_in_play(timer, map, [&](const World& world, const PlayedTick& tick) {
    const Vec3 from = tick.state.position;
    return world.sweep(hull, from, from + tick.state.velocity / 64);
  });
}

void ray_of_8192(benchmark::State& timer, const char* map) {
  time_in_play(timer, map, [](const World& world, const PlayedTick& tick) {
    const Vec3 eye = tick.state.position + up * 50;
    return world.ray(eye, eye + direction_of(tick.input.yaw, 100) * 8192);
  });
}

void step_one_player(benchmark::State& timer, const char* map) {
  const SimSettings settings;
  time_in_play(timer, map, [&](const World& world, const PlayedTick& tick) {
    return step(tick.state, tick.input, settings, world);
  });
}

BENCHMARK_CAPTURE(sweep_one_tick, farm, "farm");
BENCHMARK_CAPTURE(sweep_one_tick, lqdm2, "librequake_lqdm2");
BENCHMARK_CAPTURE(sweep_one_tick, kaos, "openarena_kaos");
BENCHMARK_CAPTURE(ray_of_8192, farm, "farm");
BENCHMARK_CAPTURE(ray_of_8192, lqdm2, "librequake_lqdm2");
BENCHMARK_CAPTURE(ray_of_8192, kaos, "openarena_kaos");
BENCHMARK_CAPTURE(step_one_player, farm, "farm");
BENCHMARK_CAPTURE(step_one_player, lqdm2, "librequake_lqdm2");
BENCHMARK_CAPTURE(step_one_player, kaos, "openarena_kaos");

}  // namespace
}  // namespace tallyho
