#include "shared/sim/movement/abilities.hpp"

#include "shared/sim/weapons/weapons.hpp"

namespace tallyho {
namespace {

/// The level direction away from the nearest wall within reach.
std::optional<Vec3> away_from_wall(const MoveContext& move) {
  const Vec3 position = move.state.position;
  float nearest = move.movement.wall_jump_reach;
  // Along the best of the four axes, a slanted wall is less than twice as far as it really is.
  const float probe = 2 * nearest;
  std::optional<Vec3> away;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}}) {
    const Trace trace = move.sweep(position, position + axis * probe);
    if (!trace.hit() || trace.started_solid) continue;
    const float gap = skin - dot(axis, trace.normal) * probe * trace.fraction;
    if (gap > nearest || std::abs(trace.normal.z) > move.movement.wall_jump_max_normal) continue;
    nearest = gap;
    away = normalized(horizontal(trace.normal));
  }
  return away;
}

bool try_wall_jump(MoveContext& move) {
  if (move.state.on_ground || is_liquid(move.state.medium)) return false;
  const std::optional<Vec3> away = away_from_wall(move);
  if (!away) return false;
  Vec3& velocity = move.state.velocity;
  velocity += *away * std::max(0.0F, move.movement.wall_jump_away - dot(velocity, *away));
  velocity.z = move.movement.wall_jump_up;
  move.state.medium = Medium::air;
  return true;
}

bool try_jump(MoveContext& move) {
  if (is_submerged(move)) return false;
  if (move.state.medium == Medium::ladder) move.state.medium = Medium::air;
  move.state.velocity.z = move.movement.jump_velocity;
  move.state.on_ground = false;
  return true;
}

/// Steering and gravity look at the flight's timer for as long as it runs.
bool try_fly(const MoveContext& move) {
  return !move.state.on_ground && move.state.medium == Medium::air;
}

bool try_pack(MoveContext& move) {
  const ChargeSettings& charge = move.settings.charge;
  const bool cheap = move.state.level_in(Skill::first_aid) >= charge.cheap_pack_level;
  const int percent = cheap ? charge.cheap_pack_cost_percent : charge.pack_cost_percent;
  const int full = move.settings.ticks(charge.refill_ms);
  // Rounded down, so that four quarters fit in the bar at every tick rate.
  const int spent = move.state.charge_spent_ticks + full * percent / 100;
  if (spent > full) return false;
  move.state.charge_spent_ticks = static_cast<std::uint16_t>(spent);
  return true;
}

bool try_effect(MoveContext& move, const AbilitySettings& row) {
  PlayerState& state = move.state;
  const AbilityEffect& effect = row.effect;
  if (effect.when != Stance::any && state.on_ground != (effect.when == Stance::ground))
    return false;
  if (effect.push > 0) {
    const Vec3 wish = wish_of(move.input);
    const Vec3 way = wish == Vec3{} ? direction_of(state.yaw) : normalized(wish);
    state.velocity = way * effect.push + up * state.velocity.z;
    state.launched = true;
    state.push_ticks = std::max(state.push_ticks, timer_for(row.duration_ms, move.settings));
  }
  if (effect.lift > 0) {
    if (state.medium == Medium::ladder) state.medium = Medium::air;
    state.velocity.z = effect.lift;
    state.on_ground = false;
  }
  return true;
}

}  // namespace

bool try_ability(MoveContext& move, Ability ability) {
  switch (ability) {
    case Ability::walk: return false;
    case Ability::vault: return try_vault(move);
    case Ability::wall_jump: return try_wall_jump(move);
    case Ability::jump: return try_jump(move);
    case Ability::fly: return try_fly(move);
    case Ability::pack: return try_pack(move);
    // The match gives these their effect.
    case Ability::rifle:
    case Ability::grenade: spend_round(move.state, ability, move.settings); return true;
    case Ability::revive: return true;
  }
  return try_effect(move, move.settings.abilities[ability]);
}

}  // namespace tallyho
