#include "shared/sim/movement/abilities.hpp"

namespace tallyho {
namespace {

/// The level direction away from the nearest wall within reach.
std::optional<Vec3> away_from_wall(const Mover& mover) {
  const Vec3 position = mover.state.position;
  float nearest = mover.movement.wall_jump_reach;
  // Along the best of the four axes, a slanted wall is less than twice as far as it really is.
  const float probe = 2 * nearest;
  std::optional<Vec3> away;
  for (const Vec3 axis : {Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}}) {
    const Trace trace = mover.sweep(position, position + axis * probe);
    if (!trace.hit() || trace.started_solid) continue;
    const float gap = skin - dot(axis, trace.normal) * probe * trace.fraction;
    if (gap > nearest || std::abs(trace.normal.z) > mover.movement.wall_jump_max_normal) continue;
    nearest = gap;
    away = normalized(horizontal(trace.normal));
  }
  return away;
}

bool try_wall_jump(Mover& mover) {
  if (mover.state.on_ground) return false;
  const std::optional<Vec3> away = away_from_wall(mover);
  if (!away) return false;
  Vec3& velocity = mover.state.velocity;
  velocity += *away * std::max(0.0F, mover.movement.wall_jump_away - dot(velocity, *away));
  velocity.z = mover.movement.wall_jump_up;
  return true;
}

bool try_jump(Mover& mover) {
  mover.state.velocity.z = mover.movement.jump_velocity;
  mover.state.on_ground = false;
  return true;
}

/// Steering and gravity look at the flight's timer for as long as it runs.
bool try_fly(const Mover& mover) { return !mover.state.on_ground; }

bool try_pack(Mover& mover) {
  const ChargeSettings& charge = mover.settings.charge;
  const bool cheap = mover.state.first_aid_level >= charge.cheap_pack_level;
  const int percent = cheap ? charge.cheap_pack_cost_percent : charge.pack_cost_percent;
  const int full = mover.settings.ticks(charge.refill_ms);
  // Rounded down, so that four quarters fit in the bar at every tick rate.
  const int spent = mover.state.charge_spent_ticks + full * percent / 100;
  if (spent > full) return false;
  mover.state.charge_spent_ticks = static_cast<std::uint16_t>(spent);
  return true;
}

}  // namespace

bool try_ability(Mover& mover, Ability ability) {
  switch (ability) {
    case Ability::walk: return false;
    case Ability::vault: return try_vault(mover);
    case Ability::wall_jump: return try_wall_jump(mover);
    case Ability::jump: return try_jump(mover);
    case Ability::fly: return try_fly(mover);
    case Ability::pack: return try_pack(mover);
    // The match gives these their effect.
    case Ability::rifle:
    case Ability::grenade:
    case Ability::revive: return true;
  }
  return false;
}

}  // namespace tallyho
