#include "server/level/dialect.hpp"

#include <algorithm>
#include <array>
#include <cassert>
#include <cctype>

#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

/// A hurt volume with no `dmg` kills, where Quake's does 5: levels made for Tallyho count on it.
constexpr Dialect quake{.game = Game::quake,
                        .name = "Quake",
                        .links_touching_doors = true,
                        .door_toggle_flag = 32,
                        .door_key_flags = 8 | 16,
                        .untouchable_trigger_flag = 1};

constexpr Dialect quake_2{.game = Game::quake_2,
                          .name = "Quake II",
                          .door_speed_scale = 2,  // in deathmatch
                          .door_toggle_flag = 32,
                          .door_crusher_flag = 4,
                          .lift_speed = 200,
                          .button_wait = 3,
                          .untouchable_trigger_flag = 2,
                          .train_damage = 100,
                          .hurt_damage = 5,
                          .hurt_interval_ms = 100,
                          .slow_hurt_flag = 16};

constexpr Dialect half_life{.game = Game::half_life,
                            .name = "Half-Life",
                            .door_wait = 4,
                            .door_lip = 0,
                            .door_damage = 0,
                            .door_toggle_flag = 32,
                            .passable_mover_flag = 8,
                            .untouchable_trigger_flag = 2,
                            .train_anchor = TrainAnchor::centre,
                            .hurt_damage = 10,
                            .hurt_damage_scale = 0.5,
                            .hurt_interval_ms = 500,
                            .hurt_starts_off_flag = 2};

constexpr Dialect quake_3{.game = Game::quake_3,
                          .name = "Quake III",
                          .door_speed = 400,
                          .door_wait = 2,
                          .door_crusher_flag = 4,
                          .lift_speed = 200,
                          .trigger_wait = 0.5,
                          .train_anchor = TrainAnchor::origin,
                          .hurt_damage = 5,
                          .hurt_interval_ms = 100,
                          .slow_hurt_flag = 16};

constexpr Dialect enemy_territory = [] {
  Dialect dialect = quake_3;
  dialect.game = Game::enemy_territory;
  dialect.name = "Enemy Territory";
  dialect.door_toggle_flag = 2;
  return dialect;
}();

constexpr Dialect gltf = [] {
  Dialect dialect = quake;
  dialect.game = Game::gltf;
  dialect.name = "glTF";
  dialect.train_anchor = TrainAnchor::origin;
  return dialect;
}();

constexpr std::array dialects{quake, quake_2, half_life, quake_3, enemy_territory, gltf};

/// TrenchBroom names the game in a file's first line.
std::optional<Game> game_in_heading(std::string_view text) {
  constexpr std::string_view opening = "// Game: ";
  if (!text.starts_with(opening)) return std::nullopt;
  const std::string_view name = trim(text.substr(0, text.find('\n')).substr(opening.size()));
  if (name == "Tallyho" || name == "Quake") return Game::quake;
  if (name == "Quake 2") return Game::quake_2;
  if (name == "Half-Life") return Game::half_life;
  if (name == "Quake 3") return Game::quake_3;
  return std::nullopt;
}

/// Quake II keeps its textures by episode and unit, as in "e1u1/floor".
bool is_in_unit_folder(std::string_view name) {
  const auto is_digit = [](char c) { return std::isdigit(static_cast<unsigned char>(c)) != 0; };
  return name.size() > 5 && name[0] == 'e' && is_digit(name[1]) && name[2] == 'u' && name[4] == '/';
}

}  // namespace

const Dialect& dialect_of(Game game) {
  const Dialect& dialect = dialects.at(static_cast<std::size_t>(game));
  assert(dialect.game == game);
  return dialect;
}

Game guess_game(const GameClues& clues) {
  const auto has_class = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::find_first_of(clues.classes, names) != clues.classes.end();
  };
  const auto has_texture = [&](auto test) { return std::ranges::any_of(clues.textures, test); };

  if (has_class({"func_constructible", "func_invisible_user", "script_mover", "script_multiplayer",
                 "team_wolf_objective"})) {
    return Game::enemy_territory;
  }
  if (const std::optional<Game> game = game_in_heading(clues.text)) return *game;
  if (clues.has_quake_3_shapes) return Game::quake_3;
  if (has_texture(is_in_unit_folder)) return Game::quake_2;
  if (has_texture([](auto name) { return name.starts_with("common/"); })) return Game::quake_3;
  if (clues.has_contents_flags) return Game::quake_2;
  if (has_texture([](auto name) { return name.find('/') != std::string_view::npos; })) {
    return has_class({"item_armor_jacket", "misc_teleporter", "weapon_hyperblaster",
                      "weapon_supershotgun"})
               ? Game::quake_2
               : Game::quake_3;
  }
  const auto is_half_lifes = [](std::string_view name) {
    return name.starts_with('!') || equal_ignoring_case(name, "aaatrigger");
  };
  if (has_texture(is_half_lifes) || to_lower(clues.wads).find("halflife") != std::string::npos ||
      has_class({"ambient_generic", "light_environment", "multi_manager"})) {
    return Game::half_life;
  }
  return Game::quake;
}

}  // namespace tallyho::level
