#include <benchmark/benchmark.h>

#include "server/bots/bot_manager.hpp"
#include "server/level/load.hpp"

namespace tallyho::bots {
namespace {

/// A whole tick of the farm with only the server's own bots on it: their decisions, their steps and
/// the animals. An item is a bot's tick.
void bots_tick(benchmark::State& state) {
  game::MatchSettings settings;
  settings.match.time_limit_ms = 24 * 3600 * 1000;
  settings.match.score_limit = 1000000;
  game::Match match(settings, game::prepare_arena(level::load_level("farm"), settings), 1);
  game::CommandQueue commands;
  BotManager bots({.fill = static_cast<int>(state.range(0))}, match, commands, 0,
                  bake_nav_graph(match.arena()));
  std::vector<game::UserCommand> inputs;
  while (state.KeepRunning()) {
    match.clear_events();
    bots.update(true);
    for (const game::MatchCommand& command : std::exchange(commands, {})) match.apply(command);
    inputs.clear();
    bots.add_inputs(inputs);
    match.step(inputs);
  }
  state.SetItemsProcessed(state.iterations() * state.range(0));
}
BENCHMARK(bots_tick)->Arg(16)->Arg(max_bots)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace tallyho::bots
