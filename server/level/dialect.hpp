// The games that levels are made for, and where they differ on the same class of entity.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "shared/sim/collision/geometry.hpp"

namespace tallyho::level {

enum class Game : std::uint8_t { quake, quake_2, half_life, quake_3, enemy_territory, gltf };

/// The point of a train that follows its path.
enum class TrainAnchor : std::uint8_t { low_corner, centre, origin };

/// Speeds are in units a second and times in seconds, for an entity that does not give its own. A
/// flag is a bit of `spawnflags`, or 0 where the game has none.
struct Dialect {
  Game game;
  std::string_view name;

  double door_speed = 100;
  double door_speed_scale = 1;  ///< of any speed
  double door_wait = 3;
  double door_lip = 8;
  double door_damage = 2;
  bool links_touching_doors = false;
  int door_toggle_flag = 0;
  int door_crusher_flag = 0;
  int door_key_flags = 0;
  int passable_mover_flag = 0;

  double lift_speed = 150;
  double button_wait = 1;
  double trigger_wait = 0.2;
  int untouchable_trigger_flag = 0;

  TrainAnchor train_anchor = TrainAnchor::low_corner;
  double train_damage = 2;  ///< in each half second

  double hurt_damage = lethal_damage;
  double hurt_damage_scale = 1;  ///< from `dmg` to one dose
  int hurt_interval_ms = 1000;
  int slow_hurt_flag = 0;  ///< one dose a second
  int hurt_starts_off_flag = 1;

  /// Quake III's game code, which Enemy Territory's grew from.
  bool is_quake_3_family() const { return game == Game::quake_3 || game == Game::enemy_territory; }
};

const Dialect& dialect_of(Game game);

/// What a .map shows of its game, which the format itself does not name.
struct GameClues {
  std::string_view text;                       ///< of the whole file
  std::span<const std::string_view> textures;  ///< each once
  std::span<const std::string_view> classes;   ///< in lower case
  std::string_view wads;                       ///< the world's list of texture files
  bool has_quake_3_shapes = false;             ///< a patch or a brushDef
  bool has_contents_flags = false;             ///< other than for detail
};

Game guess_game(const GameClues& clues);

}  // namespace tallyho::level
