#include "shared/sim/movement/sim_settings.hpp"

#include <algorithm>

namespace tallyho {
namespace {

constexpr Range<float> any_height{1, 256};

void describe_physics(SettingTable& table, MovementSettings& m) {
  table.add("movement.speed", m.speed, {1, 10000},
            "Running speed, in units a second. The speed limit is a multiple of it.");
  table.add("movement.friction", m.friction, {0, 100},
            "The share of speed lost on the ground, per second. At 0 players never stop; above "
            "`acceleration` they never reach `speed`.");
  table.add("movement.stop_speed", m.stop_speed, any_speed,
            "Below this speed friction brakes as hard as at it, so that players come to rest.");
  table.add("movement.acceleration", m.acceleration, {0, 1000},
            "Multiples of the wished speed gained per second, on the ground and in the air.");
  table.add("movement.air_speed", m.air_speed, any_speed,
            "The most speed that the move axes can wish for in the air. At 0 they only brake.");
  table.add("movement.gravity", m.gravity, {0, 10000},
            "Units a second squared. At 0 nobody comes down.");
  table.add("movement.jump_velocity", m.jump_velocity, any_speed,
            "The upward speed that a jump sets, in units a second.");
  table.add("movement.step_height", m.step_height, {0, 128},
            "The tallest step that can be walked up or down, in units.");
  table.add(
      "movement.walkable_normal", m.walkable_normal, {0.1F, 1},
      "The least z of the normal of a surface that can be stood on; 0.7 is about 45 degrees.");
  table.add("movement.max_velocity", m.max_velocity, {1, 10000},
            "The most speed along any one axis, in units a second, whatever the cause.");
  table.add("movement.teleport_speed", m.teleport_speed, any_speed,
            "The speed at which players leave a teleporter, in units a second.");
  table.add("movement.spectator_speed", m.spectator_speed, any_speed,
            "The speed at which spectators fly, in units a second.");
}

void describe_hull(SettingTable& table, MovementSettings& m) {
  table.add("movement.hull_width", m.hull_width, any_height,
            "The side of a player's box, in units. Wider players may not fit a level's doors.");
  table.add("movement.hull_height", m.hull_height, any_height,
            "The height of a standing player's box, in units.");
  table.add("movement.eye_height", m.eye_height, any_height,
            "A standing player's eye above the soles, in units; never above the box.");
  table.add("movement.crouch_hull_height", m.crouch_hull_height, any_height,
            "The height of a crouched player's box, in units; never more than standing.");
  table.add("movement.crouch_eye_height", m.crouch_eye_height, any_height,
            "A crouched player's eye above the soles, in units; never above the box.");
  table.add("movement.crouch_speed_factor", m.crouch_speed_factor, {0, 1},
            "Crouched walking speed, as a share of `speed`.");
  table.add("movement.duck_ms", m.duck_ms, any_time,
            "How long going down into a crouch takes. The speed limit is off meanwhile.");
  table.add("movement.duck_air_ms", m.duck_air_ms, any_time,
            "How long a crouched player can be off the ground before the speed limit applies.");
}

void describe_media(SettingTable& table, MovementSettings& m) {
  table.add("movement.swim_speed", m.swim_speed, any_speed, "Swimming speed, in units a second.");
  table.add("movement.swim_friction", m.swim_friction, {0, 20},
            "The share of speed lost in a liquid, per second.");
  table.add("movement.sink_speed", m.sink_speed, any_speed,
            "How fast a swimmer who presses nothing sinks, in units a second.");
  table.add("movement.water_exit_height", m.water_exit_height, {0, 256},
            "How far above the surface a bank can be for a swimmer to climb out, in units.");
  table.add("movement.ladder_speed", m.ladder_speed, any_speed,
            "Climbing speed, in units a second. Above `jump_velocity`, no jump lets go.");
}

void describe_speed_limit(SettingTable& table, MovementSettings& m) {
  table.add("movement.limit_speed", m.limit_speed,
            "Whether horizontal speed is capped. Turn it off for extreme jumping.");
  table.add("movement.cap_factor", m.cap_factor, {0.1F, 100},
            "The usual cap on horizontal speed, as a multiple of `speed`.");
  table.add("movement.launched_cap_factor", m.launched_cap_factor, {0.1F, 100},
            "The cap after a blast or a jump pad and until landing, as a multiple of `speed`.");
  table.add("movement.knockback_ms", m.knockback_ms, any_time,
            "How long a blast lifts the speed limit.");
  table.add("movement.push_ms", m.push_ms, any_time,
            "How long a jump pad lifts the speed limit, or until its target if that is longer.");
}

void describe_ability_effects(SettingTable& table, MovementSettings& m) {
  table.add("movement.wall_jump_reach", m.wall_jump_reach, {0.1F, 64},
            "How near a wall must be for a wall jump, in units.");
  table.add("movement.wall_jump_max_normal", m.wall_jump_max_normal, {0, 0.7F},
            "How far from 0 the z of a wall's normal may be; 0 allows only upright walls.");
  table.add("movement.wall_jump_up", m.wall_jump_up, any_speed,
            "The upward speed that a wall jump sets, in units a second.");
  table.add("movement.wall_jump_away", m.wall_jump_away, any_speed,
            "The speed away from the wall that a wall jump gives, in units a second.");
  table.add("movement.fly_speed", m.fly_speed, any_speed,
            "The top speed that flight can steer to along each axis, in units a second.");
  table.add("movement.fly_acceleration", m.fly_acceleration, {0, 100000},
            "How hard flight steers, in units a second squared.");
  table.add("movement.fly_brake_factor", m.fly_brake_factor, {0, 1},
            "The share of steering that works against a speed above `fly_speed`.");
  table.add("movement.vault_max_height", m.vault_max_height, any_height,
            "The highest that a vault's arc may rise, in units. A taller obstacle is a wall.");
  table.add("movement.vault_max_drop", m.vault_max_drop, {1, 1024},
            "How far below its landing zone a vault looks for ground, in units.");
}

void describe_charge(SettingTable& table, ChargeSettings& charge) {
  table.add("medic.charge_refill_ms", charge.refill_ms, {1000, max_timer_ms},
            "How long the charge bar takes to fill from empty.");
  table.add("medic.pack_cost_percent", charge.pack_cost_percent, {0, 100},
            "The share of the charge bar that a health pack costs.");
  table.add("medic.cheap_pack_cost_percent", charge.cheap_pack_cost_percent, {0, 100},
            "What a health pack costs from `cheap_pack_level` on.");
  table.add("medic.cheap_pack_level", charge.cheap_pack_level, {0, 255},
            "The First Aid level at which health packs get cheaper.");
}

}  // namespace

float skill_factor(const PlayerState& state, Stat stat, const SimSettings& settings) {
  // However many skills there are, so that every product stays small.
  constexpr float limit = 10;
  float product = 1;
  for (const Skill skill : settings.skills.ids()) {
    const std::size_t level = state.level_in(skill);
    if (level == 0) continue;
    const std::vector<float>& factors = settings.skills[skill].factors[index_of(stat)];
    if (!factors.empty()) product *= factors[std::min(level, factors.size()) - 1];
  }
  return std::min(product, limit);
}

bool have_same_rows(const SimSettings& a, const SimSettings& b) {
  const auto same = [](const auto& one, const auto& other) {
    for (const auto id : one.ids()) {
      if (one.name_of(id) != other.name_of(id)) return false;
    }
    return one.size() == other.size();
  };
  return same(a.abilities, b.abilities) && same(a.weapons, b.weapons) &&
         same(a.classes, b.classes) && same(a.skills, b.skills);
}

void describe(SettingTable& table, SimSettings& settings) {
  table.add("server.tick_rate", settings.tick_rate, {min_tick_rate, max_tick_rate},
            "Steps of the simulation a second. CPU and bandwidth grow with it.");
  describe_physics(table, settings.movement);
  describe_hull(table, settings.movement);
  if (settings.version >= 2) describe_media(table, settings.movement);
  describe_speed_limit(table, settings.movement);
  describe_ability_effects(table, settings.movement);
  describe_tables(table, settings);
  describe_charge(table, settings.charge);
}

}  // namespace tallyho
