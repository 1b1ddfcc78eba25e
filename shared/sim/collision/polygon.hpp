// Convex polygons in double precision, and cutting them with planes.
#pragma once

#include <span>
#include <vector>

#include "shared/sim/collision/geometry.hpp"

namespace tallyho {

/// A plane before it is rounded for play.
struct HalfSpace {
  Vec3d normal;  ///< outward, of unit length
  double distance = 0;
};

/// A convex face, anticlockwise when seen from outside.
using Polygon = std::vector<Vec3d>;

/// Nearer than this, a point is on a plane. Far more than a double's error, far less than a
/// float's.
constexpr double on_plane = 1e-6;

/// How far rounding to floats can move a plane within the world.
constexpr double rounding_slack = 1.0 / 64;

constexpr Vec3d unit_axis(int axis, double sign = 1) {
  Vec3d vector;
  vector[axis] = sign;
  return vector;
}

int dominant_axis(Vec3d v);

inline double height_above(const HalfSpace& side, Vec3d point) {
  return dot(side.normal, point) - side.distance;
}

bool any_above(const HalfSpace& side, std::span<const Vec3d> points, double slack);

/// A square on the plane that reaches past the world on every side.
Polygon sheet_on(const HalfSpace& side);

/// Keeps what is behind `side`. `scratch` only saves allocating.
void clip_polygon(Polygon& polygon, const HalfSpace& side, Polygon& scratch);

/// Whether it is narrower than about `width`.
bool is_sliver(const Polygon& polygon, double width);

// A brush's sides are numbered: first the six of its bounds (-x, +x, -y, +y, -z, +z), and then its
// planes.

constexpr std::size_t sides_of_a_box = 6;

inline std::size_t side_count(const Brush& brush) { return sides_of_a_box + brush.planes.size(); }
HalfSpace side_of(const Brush& brush, std::size_t side);

}  // namespace tallyho
