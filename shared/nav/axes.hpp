// Converts between our axes and Recast's.
#pragma once

#include <array>

#include "shared/sim/math/vec3.hpp"

namespace tallyho::nav {

/// Recast and Detour have Y up. Negating one axis keeps the winding.
using RecastPoint = std::array<float, 3>;

constexpr RecastPoint to_recast(Vec3 v) { return {v.x, v.z, -v.y}; }
constexpr Vec3 from_recast(const float* v) { return {v[0], 0 - v[2], v[1]}; }

}  // namespace tallyho::nav
