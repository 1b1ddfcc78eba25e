#pragma once

#include <algorithm>
#include <limits>

#include "shared/sim/collision/brush_cache.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho {

/// One player in the middle of a step: all that the step's parts may read or change.
struct Mover {
  PlayerState& state;
  const Input input;  ///< with nothing pressed while the player is down
  const SimSettings& settings;
  const MovementSettings& movement;
  const Vicinity& world;

  Box hull() const { return hull_of(state, settings); }
  Trace sweep(Vec3 from, Vec3 to) const { return world.sweep(hull(), from, to); }
  bool is_walkable(Vec3 normal) const { return normal.z >= movement.walkable_normal; }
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

}  // namespace tallyho
