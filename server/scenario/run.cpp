#include "server/scenario/run.hpp"

#include "server/bots/bot_manager.hpp"
#include "server/game/rules/rules.hpp"
#include "server/scenario/output.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::scenario {
namespace {

/// Where a player starts: at their position, or just above it when their soles are on the floor.
Vec3 lifted_clear(const ScenarioPlayer& player, const WorldView& world, const Scenario& scenario) {
  const SimSettings& sim = scenario.settings.sim;
  if (!world.is_solid(game::cube(skin), player.position + up)) {
    if (const auto room = game::room_to_stand(world, sim, player.position)) return *room;
  }
  // A mover pushes out whoever is in it.
  if (!world.world().is_solid(hull_of({}, sim), player.position)) return player.position;
  throw InputError(scenario.file, player.line,
                   "player " + quote(player.join_info.name) + " is inside a solid");
}

Input input_at(const ScenarioPlayer& player, int index) {
  if (index < std::ssize(player.inputs)) return player.inputs[index];
  return player.inputs.empty() ? Input{} : player.inputs.back().released();
}

class ScenarioRun {
 public:
  ScenarioRun(Scenario& scenario, const RunOutput& output)
      : scenario_(scenario),
        output_(output),
        match_(scenario.settings, game::prepare_arena(std::move(scenario.level), scenario.settings),
               scenario.seed, 0, scenario.spawns, scenario.ruleset),
        bots_(scenario.bots, match_, commands_, static_cast<int>(scenario.players.size()),
              scenario.bots.fill > 0 ? bots::bake_nav_graph(match_.arena()) : nullptr) {
    for (Slot slot = 0; const ScenarioPlayer& player : scenario.players) {
      match_.join(slot, player.join_info);
      // With no position, the player is where the rules have put them.
      if (player.line > 0) {
        match_.place(slot, lifted_clear(player, match_.world(), scenario), player.velocity,
                     player.health);
      }
      ++slot;
    }
    for (const auto* warnings :
         {&std::as_const(scenario.warnings), &match_.arena()->level.warnings}) {
      for (const std::string& warning : *warnings) output_.note("warning: " + warning);
    }
    pass_on_logs();
    // What scripts do as players join may be expected, but the first tick has never shown a join.
    if (!scenario.ruleset.has_scripts()) match_.clear_events();
  }

  bool has_passed() const { return scenario_.expectations.empty() || !has_failed_; }

  void step(int index) {
    bots_.update(true);
    for (const game::MatchCommand& command : std::exchange(commands_, {})) match_.apply(command);
    inputs_.clear();
    for (Slot slot = 0; const ScenarioPlayer& player : scenario_.players) {
      if (const auto line = player.chat.find(index); line != player.chat.end())
        match_.say(slot, line->second, false);
      inputs_.push_back({slot++, input_at(player, index)});
    }
    bots_.add_inputs(inputs_);
    match_.step(inputs_);
    pass_on_logs();
    report();
    match_.clear_events();
    requests_seen_ = 0;
  }

 private:
  void pass_on_logs() {
    for (const game::Request& request : match_.requests().subspan(requests_seen_)) {
      const auto* log = std::get_if<game::request::Log>(&request);
      if (log == nullptr) continue;
      output_.note(log->line);
      has_failed_ = has_failed_ || log->is_failure;
    }
    requests_seen_ = match_.requests().size();
  }

  void report() {
    if (!output_.tick && scenario_.expectations.empty()) return;
    const std::string line = tick_as_json(match_);
    if (output_.tick) output_.tick(line);
    if (scenario_.expectations.empty()) return;
    const nlohmann::json json = nlohmann::json::parse(line);
    for (Expectation& expectation : scenario_.expectations) {
      const std::optional<std::string> failure = expectation.check(json);
      if (!failure) continue;
      output_.note(located(scenario_.file, expectation.line(), *failure));
      has_failed_ = true;
    }
  }

  Scenario& scenario_;
  const RunOutput& output_;
  game::Match match_;
  game::CommandQueue commands_;
  bots::BotManager bots_;
  std::vector<game::UserCommand> inputs_;
  std::size_t requests_seen_ = 0;
  bool has_failed_ = false;
};

}  // namespace

bool run_scenario(Scenario scenario, const RunOutput& output) {
  ScenarioRun run(scenario, output);
  for (int index = 0; index < scenario.ticks; ++index) run.step(index);
  return run.has_passed();
}

}  // namespace tallyho::scenario
