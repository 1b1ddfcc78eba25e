// The parts of a movement step, and the context that they share.
#pragma once

#include <algorithm>
#include <limits>

#include "shared/sim/collision/brush_cache.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho {

/// Whether the state has the short hull. A player who is still going down has not, and one who is
/// about to stand has already claimed the headroom.
constexpr bool is_crouched(Duck duck) {
  return duck == Duck::ducked || duck == Duck::duck_jump || duck == Duck::duck_jump_land;
}

inline Box hull_for(Duck duck, const MovementSettings& movement) {
  const float half = movement.hull_width / 2;
  const float crouched = std::min(movement.crouch_hull_height, movement.hull_height);
  return {{-half, -half, 0}, {half, half, is_crouched(duck) ? crouched : movement.hull_height}};
}

/// One player in the middle of a step: all that the step's parts may read or change.
struct MoveContext {
  PlayerState& state;
  const Input input;  ///< with nothing pressed while the player is down
  const SimSettings& settings;
  const MovementSettings& movement;
  const BrushCache& world;

  Box hull() const { return hull_for(state.duck, movement); }
  Trace sweep(Vec3 from, Vec3 to) const { return world.sweep(hull(), from, to); }
  bool is_walkable(Vec3 normal) const { return normal.z >= movement.walkable_normal; }
  /// From version 2 on, stairs never stop a player, a crevice is ground, triggers are swept, and
  /// there are liquids and ladders.
  bool has_version_2() const { return settings.version >= 2; }
};

inline bool is_running(const PlayerState& state, Ability ability) {
  return state.timers(ability).running_ticks > 0;
}

/// A duration as one of the state's timers.
inline std::uint16_t timer_for(int milliseconds, const SimSettings& settings) {
  constexpr int longest = std::numeric_limits<std::uint16_t>::max();
  return static_cast<std::uint16_t>(std::clamp(settings.ticks(milliseconds), 0, longest));
}

inline void count_down(std::uint16_t& timer) {
  if (timer > 0) --timer;
}

/// Makes at most one transition.
void update_duck(MoveContext& move);

/// Where the move axes point, at most 1 long: level, or along a view with `pitch`.
Vec3 wish_of(const Input& input, Angle pitch = 0);

/// One axis of flight. Steering cannot take `velocity` past `top`, and does little against a
/// velocity that is already past it, so that a key cannot cancel a blast.
float steer(float velocity, float top, float change, float brake_factor);

/// Adds speed along `wish` up to `top_speed`, whatever the speed in other directions.
void accelerate_along(MoveContext& move, Vec3 wish, float top_speed);

void apply_friction(MoveContext& move);
void accelerate(MoveContext& move);

/// Cuts horizontal speed back to `speed_cap`, keeping its direction and the vertical speed.
void limit_speed(PlayerState& state, const SimSettings& settings);

/// Holds each axis within the most that is ever allowed.
void limit_axes(PlayerState& state, const SimSettings& settings);

/// The first pad that the player has reached since `from` sets the velocity, on every tick spent in
/// it.
void touch_pads(MoveContext& move, Vec3 from);

/// Returns whether one took the player.
bool touch_teleporters(MoveContext& move, Vec3 from);

/// Puts the movers about `reach` into the cache, and lets them carry and push the player. Those
/// that cannot are left where they were a tick ago.
BlockedActuators ride_movers(MoveContext& move, BrushCache& cache, const Box& reach,
                             const Movers& movers, Tick tick);

/// What holds the player up on this tick: a liquid at the waist, a ladder, or nothing. One who
/// is climbing out over a bank is still in the liquid.
Medium find_medium(const MoveContext& move);

/// Whether a swimmer's eyes are under the surface.
bool is_submerged(const MoveContext& move);

/// One tick in a liquid, or on a ladder.
void swim(MoveContext& move);
void climb(MoveContext& move);

}  // namespace tallyho
