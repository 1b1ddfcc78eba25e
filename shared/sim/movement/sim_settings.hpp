// Every setting that prediction depends on.
#pragma once

#include <limits>

#include "shared/sim/movement/tables.hpp"
#include "shared/util/ticks.hpp"

// `describe` says what each setting means, and its range.
namespace tallyho {

/// Goes up whenever a change makes `step`, or a rule of the match, give other bits. The earlier
/// versions stay, for their servers, clients and recordings.
constexpr int simulation_version = 2;
constexpr int oldest_simulation_version = 1;

// A client takes these settings from a server that it has no reason to trust. Within the ranges,
// every timer fits its type and every state stays finite.
constexpr int max_timer_ms = 300000;
static_assert(to_ticks(max_timer_ms, max_tick_rate) <= std::numeric_limits<std::uint16_t>::max());
constexpr Range<int> any_time{0, max_timer_ms};
constexpr Range<float> any_speed{0, 10000};

struct MovementSettings {
  float speed = 320;
  float friction = 4;
  float stop_speed = 100;
  float acceleration = 10;
  float air_speed = 30;
  float gravity = 800;
  float jump_velocity = 270;
  float step_height = 18;
  float walkable_normal = 0.7F;
  float max_velocity = 3500;

  float hull_width = 30;
  float hull_height = 56;
  float eye_height = 50;
  float crouch_hull_height = 40;
  float crouch_eye_height = 36;
  float crouch_speed_factor = 0.5F;
  int duck_ms = 100;
  int duck_air_ms = 100;

  bool limit_speed = true;
  float cap_factor = 1.25F;
  float launched_cap_factor = 1.8F;
  int knockback_ms = 200;
  int push_ms = 500;

  float wall_jump_reach = 1;
  float wall_jump_max_normal = 0.3F;
  float wall_jump_up = 270;
  float wall_jump_away = 240;
  float fly_speed = 320;
  float fly_acceleration = 1280;
  float fly_brake_factor = 0.1F;
  float vault_max_height = 72;
  float vault_max_drop = 64;
  float teleport_speed = 300;
  float spectator_speed = 640;

  float swim_speed = 200;
  float swim_friction = 4;
  float sink_speed = 40;
  float water_exit_height = 48;
  float ladder_speed = 200;
};

struct ChargeSettings {
  int refill_ms = 45000;
  int pack_cost_percent = 25;
  int cheap_pack_cost_percent = 15;
  int cheap_pack_level = 2;
};

/// Every setting that prediction depends on. The server sends these to each client.
struct SimSettings {
  int tick_rate = 64;
  MovementSettings movement;
  AbilityTable abilities = default_abilities();
  WeaponTable weapons = default_weapons();
  ClassTable classes = default_classes();
  SkillTable skills = default_skills();
  ChargeSettings charge;
  /// No setting, as only a server or a recording of an earlier release has another.
  int version = simulation_version;

  int ticks(int milliseconds) const { return to_ticks(milliseconds, tick_rate); }
  float tick_seconds() const { return 1 / static_cast<float>(tick_rate); }

  /// A class that the table lacks is predicted as a soldier.
  const ClassSettings& class_of(const PlayerState& state) const {
    return classes[classes.has(state.player_class) ? state.player_class : PlayerClass::soldier];
  }
};

/// What the player's skills together scale a stat by.
float skill_factor(const PlayerState& state, Stat stat, const SimSettings& settings);

/// Whether their tables number the same rows alike, so that a player's state suits both.
bool have_same_rows(const SimSettings& a, const SimSettings& b);

/// Only those that its version has.
void describe(SettingTable& table, SimSettings& settings);

}  // namespace tallyho
