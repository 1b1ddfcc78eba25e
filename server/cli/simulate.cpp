#include <cstdio>

#include <fmt/core.h>

#include "server/cli/subcommands.hpp"
#include "server/scenario/output.hpp"
#include "server/scenario/scenario.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/util/error.hpp"

namespace tallyho::cli {
namespace {

/// Where a player starts: at their position, or just above it when their soles are on the floor.
/// On a slope that takes up to a hull's width, because the hull's uphill edge digs in.
Vec3 lifted_clear(const scenario::ScenarioPlayer& player, const WorldView& world,
                  const scenario::Scenario& scenario) {
  const Box hull = hull_of({}, scenario.settings.sim);
  const bool is_buried = world.is_solid(game::cube(skin), player.position + up);
  for (int lift = 0; !is_buried && lift <= static_cast<int>(hull.size().x); ++lift) {
    const Vec3 above = player.position + up * (skin + static_cast<float>(lift));
    const Trace drop = world.sweep(hull, above, player.position);
    if (!drop.started_solid) return drop.end;
  }
  // A mover pushes out whoever is in it.
  if (!world.world().is_solid(hull, player.position)) return player.position;
  throw InputError(scenario.file, player.line,
                   "player " + quote(player.join_info.name) + " is inside a solid");
}

Input input_at(const scenario::ScenarioPlayer& player, int index) {
  if (index < std::ssize(player.inputs)) return player.inputs[index];
  return player.inputs.empty() ? Input{} : player.inputs.back().released();
}

void print_warnings(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) fmt::print(stderr, "warning: {}\n", warning);
}

void run_scenario(scenario::Scenario scenario) {
  const auto arena = game::prepare_arena(std::move(scenario.level), scenario.settings);
  game::Match match(scenario.settings, arena, scenario.seed, 0, scenario.spawns);
  std::vector<game::UserCommand> commands;
  for (const scenario::ScenarioPlayer& player : scenario.players) {
    const auto slot = static_cast<Slot>(commands.size());
    match.join(slot, player.join_info);
    match.place(slot, lifted_clear(player, match.world(), scenario), player.velocity,
                player.health);
    commands.push_back({.slot = slot});
  }
  print_warnings(scenario.warnings);
  print_warnings(arena->level.warnings);

  for (int tick = 0; tick < scenario.ticks; ++tick) {
    for (game::UserCommand& command : commands) {
      command.input = input_at(scenario.players[command.slot], tick);
    }
    match.clear_events();
    match.step(commands);
    fmt::print("{}\n", scenario::tick_as_json(match));
  }
  if (std::fflush(stdout) != 0) throw EnvironmentError("the output could not be written");
}

}  // namespace

void add_simulate_command(Subcommand root) {
  Subcommand command =
      root.subcommand("simulate", "Run a scenario with no network, and print each tick as JSON.");
  const auto path = std::make_shared<std::string>();
  command.argument("SCENARIO", *path, "A scenario's TOML file");
  command.on_run([path] {
    run_scenario(scenario::load_scenario(*path));
    return ExitCode::success;
  });
}

}  // namespace tallyho::cli
