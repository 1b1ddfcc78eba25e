// Angles as 16-bit integers, and their trigonometry.
#pragma once

#include <cstdint>

#include "shared/sim/math/vec3.hpp"

// The C library's trigonometry differs from one platform to the next. These functions use only
// operations that IEEE 754 defines exactly.
namespace tallyho {

/// 65536 steps to the turn, from -180 degrees. Yaw 0 faces +X and 90 degrees +Y; positive pitch
/// looks down.
using Angle = std::int16_t;

constexpr Angle quarter_turn = 16384;

/// The angle of any number of steps; `wrap_angle(b - a)` is the shorter way from a to b.
constexpr Angle wrap_angle(std::int64_t steps) { return static_cast<Angle>(steps); }

/// `share` of the shorter way from one to the other.
constexpr Angle blend_angle(Angle from, Angle to, float share) {
  return wrap_angle(from + static_cast<int>(static_cast<float>(wrap_angle(to - from)) * share));
}

/// The nearest angle. `degrees` must be finite.
Angle from_degrees(double degrees);
constexpr float to_degrees(Angle angle) { return static_cast<float>(angle) * (360.0F / 65536); }

float sine(Angle angle);
float cosine(Angle angle);

/// The unit vector along a view.
Vec3 direction_of(Angle yaw, Angle pitch = 0);

/// The view along a finite vector; 0 for the zero vector.
Angle yaw_of(Vec3 direction);
Angle pitch_of(Vec3 direction);

}  // namespace tallyho
