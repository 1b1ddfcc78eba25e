// Plays one level with the server's own bots, as fast as it can, and prints a line of JSON for each
// seed. survey.py runs it on many levels.
#include <ctime>
#include <utility>

#include <fmt/format.h>

#include "server/bots/bot_manager.hpp"
#include "server/level/load.hpp"
#include "shared/util/io/command_line.hpp"
#include "tests/survey/stuck_meter.hpp"

namespace tallyho::survey {
namespace {

constexpr int bot_count = 8;
constexpr int seconds = 60;

void play(const std::shared_ptr<const game::Arena>& arena, int seed) {
  const game::MatchSettings settings;
  game::Match match(settings, arena, seed);
  game::CommandQueue commands;
  bots::BotManager bots({.fill = bot_count}, match, commands, 0, bots::bake_nav_graph(arena));
  std::vector<StuckMeter> meters(bot_count, StuckMeter(settings.sim.tick_rate));
  std::vector<game::UserCommand> inputs;
  for (int tick = 0; tick < seconds * settings.sim.tick_rate; ++tick) {
    bots.update(true);
    for (const game::MatchCommand& command : std::exchange(commands, {})) match.apply(command);
    inputs.clear();
    bots.add_inputs(inputs);
    match.step(inputs);
    for (const game::Player& player : match.players()) {
      StuckMeter& meter = meters[player.slot()];
      player.is_alive() ? meter.add_living_tick(player.state.position) : meter.end_life();
    }
  }
  const auto deliveries = [&](Team team) {
    return std::ranges::count_if(match.events(), [team](const Event& event) {
      return event.type == EventType::chicken_delivered && event.team == team;
    });
  };
  std::size_t living = 0;
  std::size_t stuck = 0;
  for (const StuckMeter& meter : meters) {
    living += meter.living_ticks();
    stuck += meter.stuck_ticks();
  }
  fmt::print(
      "{{\"seed\": {}, \"red\": {}, \"blue\": {}, \"living_ticks\": {}, \"stuck_ticks\": {}}}\n",
      seed, deliveries(Team::red), deliveries(Team::blue), living, stuck);
}

}  // namespace
}  // namespace tallyho::survey

int main(int argc, char** argv) {
  using namespace tallyho;
  std::string map;
  int seeds = 1;
  Program program("tallyho-survey", "Plays a level for a minute with 8 bots.");
  program.root().argument("level", map, "as for the server's --map");
  program.root().option("--seeds N", seeds, {1, 1000}, "plays once with each seed from 1 to N");
  program.root().on_run([&] {
    const auto arena = game::prepare_arena(level::load_level(map), {});
    game::require_playable(*arena);
    for (int seed = 1; seed <= seeds; ++seed) survey::play(arena, seed);
    return ExitCode::success;
  });
  return program.run(argc, argv);
}
