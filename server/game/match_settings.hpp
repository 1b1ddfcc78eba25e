// The settings of the game's rules.
#pragma once

#include "server/game/animals/animal_settings.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::game {

/// No shot is ever judged further in the past.
constexpr int rewind_limit_ms = 250;

struct CombatSettings {
  int max_health = 100;
  bool friendly_fire = false;
  int kill_score = 1;
  int respawn_ms = 10000;
  float fall_limit = 512;
  int slime_damage = 2;
  int lava_damage = 12;
  int max_rewind_ms = rewind_limit_ms;
};

struct TossSettings {
  float max_pitch = 30;
  float speed = 75;
  float min_lift = 25;
  float max_lift = 75;
  float distance = 48;
  float box_size = 36;
  float box_base = 24;
  float retry_distance = 24;
};

struct MedicSettings {
  TossSettings toss;
  BodySettings pack{.size = 20, .bounce = 0.25F, .friction = 0.6F};
  int pack_life_ms = 30000;
  int pack_sink_ms = 4000;
  int pack_thrower_wait_ms = 1000;
  float pack_reach = 10;
  int pack_health = 20;
  int pack_xp = 1;
  int pack_score = 1;
  int packs_per_score = 4;
  bool credit_self_inflicted = false;

  float revive_reach = 64;
  int revive_health_percent = 50;
  int full_revive_level = 3;
  int revive_score = 2;
  int revive_xp = 4;

  int health_cap_percent = 112;
  int regeneration_ms = 1000;
  int regeneration = 3;
  int regeneration_over_max = 2;
};

struct ItemSettings {
  int health_respawn_ms = 30000;
  int ammo_respawn_ms = 30000;
  int weapon_respawn_ms = 10000;
};

/// The course of a match, and its limits.
struct PlaySettings {
  int time_limit_ms = 600000;
  int score_limit = 100;
  int scoreboard_ms = 10000;
  int free_change_ms = 5000;
  float spawn_clearance = 256;
  int max_bodies = 256;
  int chat_burst = 4;
  int chat_interval_ms = 1000;
  bool even_teams = true;
};

/// Every setting of the game's rules.
struct MatchSettings {
  SimSettings sim;
  CombatSettings combat;
  MedicSettings medic;
  ItemSettings items;
  PlaySettings match;
  AnimalSettings animals;
};

/// Describes `sim` too.
void describe(SettingTable& table, MatchSettings& settings);

/// When a new value for a setting can take effect on a running server.
enum class TakesEffect : std::uint8_t { now, next_match, restart };

/// `key` must be one of MatchSettings.
TakesEffect takes_effect(const std::string& key);

/// Whether any of the shell `patterns` matches.
bool matches_key(std::initializer_list<const char*> patterns, const std::string& key);

/// First Aid's levels have a list, and four older keys that suffice only while there are four. Call
/// it once the settings are loaded, so that one or the other is listed.
void mark_level_aliases(SettingTable& table, const MatchSettings& settings);

}  // namespace tallyho::game
