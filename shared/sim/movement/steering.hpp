#pragma once

#include "shared/sim/movement/move_context.hpp"

// How friction and the move axes change velocity.
namespace tallyho {

/// Where the move axes point, at most 1 long: level, or along a view with `pitch`.
Vec3 wish_of(const Input& input, Angle pitch = 0);

/// One axis of flight. Steering cannot take `velocity` past `top`, and does little against a
/// velocity that is already past it, so that a key cannot cancel a blast.
float steer(float velocity, float top, float change, float brake_factor);

void apply_friction(Mover& mover);
void accelerate(Mover& mover);

}  // namespace tallyho
