#include <benchmark/benchmark.h>

#include "server/game/match.hpp"
#include "server/level/load.hpp"
#include "shared/sim/math/random.hpp"
#include "tests/support/scripts.hpp"

namespace tallyho::game {
namespace {

MatchSettings endless_match() {
  MatchSettings settings;
  settings.match.time_limit_ms = 24 * 3600 * 1000;
  settings.match.score_limit = 1000000;
  return settings;
}

std::shared_ptr<const Arena> farm_arena() {
  return prepare_arena(level::load_level(std::string(level::builtin_level)), {});
}

/// Now and then a player turns, and may jump, shoot or throw.
void change_minds(std::vector<UserCommand>& commands, Random& random) {
  for (std::size_t i = 0; i < (commands.size() + 31) / 32; ++i) {
    UserCommand& command = commands[random.below(commands.size())];
    command.input = {.forward = full_axis, .yaw = wrap_angle(random.below(65536))};
    command.rewind = random.below(8 * rewind_steps_per_tick);
    if (random.chance(0.2F)) command.input.buttons |= bit_of(Button::jump);
    if (random.chance(0.2F)) command.input.buttons |= bit_of(Button::fire);
    if (random.chance(0.02F)) command.input.buttons |= bit_of(Button::special);
  }
}

/// A whole tick on the built-in level, movement and animals included. An item is a player's step.
void run_ticks(benchmark::State& state, const Ruleset& ruleset) {
  Match match(endless_match(), farm_arena(), 1, 0, std::nullopt, ruleset);
  std::vector<UserCommand> commands;
  for (Slot slot = 0; slot < static_cast<Slot>(state.range(0)); ++slot) {
    match.join(slot, {"bot", {}, slot % 8 < 2 ? PlayerClass::medic : PlayerClass::soldier});
    commands.push_back({.slot = slot});
  }
  Random random(1);
  const auto tick = [&] {
    change_minds(commands, random);
    match.clear_events();
    match.step(commands);
  };
  for (int i = 0; i < 1000; ++i) tick();
  while (state.KeepRunning()) tick();
  state.SetItemsProcessed(state.iterations() * state.range(0));
}

void match_tick(benchmark::State& state) { run_ticks(state, {}); }
BENCHMARK(match_tick)->Arg(0)->Arg(64)->Arg(256)->Arg(1000)->Unit(benchmark::kMicrosecond);

/// What ctf costs is the difference between these two.
void match_tick_ctf(benchmark::State& state) { run_ticks(state, {test::shipped_script("ctf")}); }
BENCHMARK(match_tick_ctf)->Arg(64)->Unit(benchmark::kMicrosecond);

void match_tick_empty_script(benchmark::State& state) { run_ticks(state, {Script{"empty"}}); }
BENCHMARK(match_tick_empty_script)->Arg(64)->Unit(benchmark::kMicrosecond);

/// What a change of map costs the tick's thread.
void match_change_arena(benchmark::State& state) {
  const auto arena = farm_arena();
  Match match(endless_match(), arena, 1);
  for (Slot slot = 0; slot < static_cast<Slot>(state.range(0)); ++slot) match.join(slot, {"bot"});
  while (state.KeepRunning()) {
    match.clear_events();
    match.change_arena(arena);
  }
}
BENCHMARK(match_change_arena)->Arg(64)->Arg(1000)->Unit(benchmark::kMicrosecond);

}  // namespace
}  // namespace tallyho::game
