// Converts between our units and Bullet's.
#pragma once

#include <LinearMath/btVector3.h>

#include "shared/sim/math/vec3.hpp"

namespace tallyho::game {

/// Bullet's margins and thresholds assume metres. A power of two converts without rounding.
constexpr float units_per_metre = 32;

inline btVector3 to_metres(Vec3 v) { return btVector3(v.x, v.y, v.z) / units_per_metre; }
inline Vec3 to_units(const btVector3& v) { return Vec3{v.x(), v.y(), v.z()} * units_per_metre; }

}  // namespace tallyho::game
