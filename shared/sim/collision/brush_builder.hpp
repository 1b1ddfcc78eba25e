// Builds convex brushes from planes.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "shared/sim/collision/polygon.hpp"
#include "shared/sim/collision/triangle_prism.hpp"

namespace tallyho {

/// The solid behind all of `sides`, with its bevels; nothing when that is empty or leaves the
/// world. Repeated sides, and sides that touch no face, do no harm.
std::optional<Brush> make_brush(std::span<const HalfSpace> sides);

/// Whether a triangle has an area and lies within the world, as each of a mesh must.
bool is_sound_triangle(const TriangleCorners& corners);

/// The solid that a mesh would have for the triangle; nothing unless that is sound.
std::optional<Brush> make_triangle_brush(Vec3d a, Vec3d b, Vec3d c);

/// The brush's surface, for drawing, navigation and rigid bodies.
std::vector<Polygon> faces_of(const Brush& brush);

}  // namespace tallyho
