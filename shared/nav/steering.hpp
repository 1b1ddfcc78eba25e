// Steering behaviours: how a player gets to a point by running, falling, swimming and flying.
#pragma once

#include "shared/sim/collision/world_view.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::nav {

/// A player who is being steered, at one tick.
struct Agent {
  const PlayerState& state;
  const SimSettings& settings;
  WorldView world;

  bool is_flying() const { return state.timers(Ability::fly).running_ticks > 0; }
  bool can_fly() const { return settings.class_of(state).abilities.contains(Ability::fly); }

  /// The ability's button, unless it is already down: abilities fire on a fresh press.
  Buttons tap(Ability ability) const {
    return bit_of(settings.abilities[ability].button) & ~state.held;
  }
};

/// How an agent wants to move this tick.
struct Steering {
  Vec3 direction;  ///< no longer than 1, and zero to stand
  Buttons buttons = 0;
  /// Where it must look to move so. Without one, its view is free.
  std::optional<Vec3> view;
};

Steering run_at(Vec3 point, const Agent& agent);
/// In the air, which allows little but braking and turning.
Steering land_at(Vec3 point, const Agent& agent);
Steering swim_at(Vec3 point, const Agent& agent);
/// Takes off first, if it has yet to.
Steering fly_at(Vec3 point, const Agent& agent);

/// Whether something that is too high to step on lies within `reach`.
bool is_obstructed(Vec3 direction, float reach, const Agent& agent);

/// The lowest of a few heights at which a hull can go straight up from one point, across, and
/// straight down to the other.
std::optional<float> crossing_height(const WorldView& world, const Box& hull, Vec3 from, Vec3 to);

/// Turns the view by at most `max_steps` on each axis.
void look_along(Vec3 direction, const PlayerState& state, int max_steps, Input& input);
/// Sets the move axes, for the view that `input` already has.
void move_along(Vec3 direction, const Agent& agent, Input& input);

}  // namespace tallyho::nav
