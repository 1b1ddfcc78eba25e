#include <benchmark/benchmark.h>

#include "server/game/animals/animals.hpp"
#include "server/game/arena.hpp"
#include "server/level/load.hpp"
#include "tests/support/files.hpp"

namespace tallyho {
namespace {

/// Every size runs the same minute on the farm, from the moment when the foxes first hunt.
void animals_tick(benchmark::State& state) {
  const auto arena = game::prepare_arena(level::load_level("farm"), {});
  const game::AnimalSettings settings{.foxes = static_cast<int>(state.range(0)),
                                      .chickens = static_cast<int>(state.range(1))};
  const SimSettings sim;
  game::Animals animals(settings, sim, {arena->level, arena->world, arena->nav_mesh}, 1);
  Events events;
  for (int tick = 1; tick < sim.ticks(settings.fox.harmless_ms); ++tick) animals.step(events);

  std::vector<Entity> entities;
  for ([[maybe_unused]] auto tick : state) {
    entities.clear();
    animals.step(events);
    animals.append_entities(entities);
    benchmark::DoNotOptimize(entities.data());
  }
  state.counters["lost"] =
      static_cast<double>(std::ranges::count(events, EventType::chicken_lost, &Event::type));
}
BENCHMARK(animals_tick)
    ->ArgNames({"foxes", "chickens"})
    ->Args({game::AnimalSettings{}.foxes, game::AnimalSettings{}.chickens})
    ->Args({20, 100})
    ->Args({200, 1000})
    ->Args({2000, 10000})
    ->Iterations(benchmark::IterationCount{60} * 64)
    ->Unit(benchmark::kMicrosecond);

/// CPU time is that of all threads together.
void nav_bake(benchmark::State& state, const std::optional<std::string>& map) {
  if (!map) return state.SkipWithError("the map is absent; set TALLYHO_TEST_DATA");
  const level::Level level = level::load_level(*map);
  const World world(level.geometry);
  for ([[maybe_unused]] auto bake : state) {
    const nav::NavMesh mesh = nav::bake_level(world, {});
    state.counters["polygons"] = mesh.polygon_count();
  }
}
BENCHMARK_CAPTURE(nav_bake, farm, "farm")->MeasureProcessCPUTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(nav_bake, e1m1, test::outside_file("maps/librequake_e1m1.map"))
    ->MeasureProcessCPUTime()
    ->Unit(benchmark::kMillisecond);

}  // namespace
}  // namespace tallyho
