// Scenario files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/bots/bot_settings.hpp"
#include "server/game/match.hpp"
#include "server/level/level.hpp"
#include "server/scenario/expectation.hpp"

namespace tallyho::scenario {

struct ScenarioPlayer {
  game::JoinInfo join_info;
  Vec3 position;
  Vec3 velocity;
  int health = 0;
  std::vector<Input> inputs;        ///< one for each tick, until they end
  std::map<int, std::string> chat;  ///< by the index of the input that each line comes before
  int line = 0;                     ///< of the position; 0 when there is none
};

/// A match to run with no network, as docs/scenarios.md has it.
struct Scenario {
  std::string file;
  game::MatchSettings settings;
  level::Level level;
  int ticks = 0;
  std::uint64_t seed = 1;
  std::vector<ScenarioPlayer> players;
  game::AnimalSpawns spawns;
  game::Ruleset ruleset;
  bots::BotSettings bots;
  std::vector<Expectation> expectations;
  std::vector<std::string> warnings;
};

/// Reads a scenario, and the level and input files that it names. Throws InputError with the file,
/// line and cause.
Scenario load_scenario(const std::string& path);

}  // namespace tallyho::scenario
