// Scenario files.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "server/game/match.hpp"
#include "server/level/level.hpp"

namespace tallyho::scenario {

struct ScenarioPlayer {
  game::JoinInfo join_info;
  Vec3 position;
  Vec3 velocity;
  int health = 0;
  std::vector<Input> inputs;  ///< one for each tick, until they end
  int line = 0;               ///< of the position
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
  std::vector<std::string> warnings;
};

/// Reads a scenario, and the level and input files that it names. Throws InputError with the file,
/// line and cause.
Scenario load_scenario(const std::string& path);

}  // namespace tallyho::scenario
