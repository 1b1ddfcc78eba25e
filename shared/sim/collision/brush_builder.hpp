// Builds convex brushes from planes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "shared/sim/collision/polygon.hpp"

namespace tallyho {

/// The solid behind all of `sides`, with its bevels; nothing when that is empty or leaves the
/// world. Repeated sides, and sides that touch no face, do no harm.
std::optional<Brush> make_brush(std::span<const HalfSpace> sides);

constexpr double triangle_thickness = 1.0 / 16;

/// A thin brush that is solid from both sides; nothing when the triangle has no area or leaves the
/// world. Its thickness lies behind the side from which a, b and c run anticlockwise.
std::optional<Brush> make_triangle_brush(Vec3d a, Vec3d b, Vec3d c);

/// The brush's surface, for drawing, navigation and rigid bodies.
std::vector<Polygon> faces_of(const Brush& brush);

}  // namespace tallyho
