#pragma once

#include <span>
#include <vector>

#include "shared/sim/collision/brush_builder.hpp"

namespace tallyho::level {

/// The sides of the smallest convex solid around the points; fewer than four if they are flat.
std::vector<HalfSpace> hull_around(std::span<const Vec3d> points);

}  // namespace tallyho::level
