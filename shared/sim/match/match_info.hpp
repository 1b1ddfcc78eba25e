// What both sides know about a match and those in it.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "shared/sim/math/box.hpp"
#include "shared/sim/movement/player_state.hpp"

namespace tallyho {

/// A player's index on the server, and also the id of the player's entity.
using Slot = std::uint16_t;

constexpr int max_slots = 1024;
constexpr std::size_t max_name_bytes = 32;
constexpr std::size_t max_chat_bytes = 200;

struct Interventions {
  std::uint16_t count = 0;  ///< wraps
  Intervention latest = Intervention::respawn;
};

struct Spawns {
  std::uint8_t count = 0;  ///< wraps
  Angle yaw = 0;           ///< that the latest faced

  friend bool operator==(const Spawns&, const Spawns&) = default;
};

struct Coop {
  Team team = Team::red;
  Box bounds;
  bool placed = false;  ///< by the server, and not by the level's author. Clients are not told.
};

struct SkillProgress {
  int xp = 0;
  int level = 0;

  friend bool operator==(const SkillProgress&, const SkillProgress&) = default;
};

/// One line of the scoreboard.
struct Standing {
  Slot slot = 0;
  std::string name;
  Team team = Team::spectator;
  PlayerClass player_class = PlayerClass::soldier;
  int score = 0;
  int kills = 0;
  int deaths = 0;
  std::vector<SkillProgress> skills{{}};  ///< by Skill, and never empty
  bool bot = false;                       ///< one of the server's own

  friend bool operator==(const Standing&, const Standing&) = default;
};

}  // namespace tallyho
