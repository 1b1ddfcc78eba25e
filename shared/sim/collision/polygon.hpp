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

/// Rounds to floats, shedding the noise of the arithmetic first: a float is so fine near zero that
/// it would keep the noise, and neighbours on one plane would then differ.
inline Plane round_plane(const HalfSpace& side) {
  // Adding a large number leaves no bits below 2^-32, or for a length 2^-22.
  const auto settle = [](double value, double large) {
    return static_cast<float>((value + large) - large);
  };
  constexpr double for_normals = 0x1.8p20;
  constexpr double for_lengths = 0x1.8p30;
  const auto [x, y, z] = side.normal;
  return {{settle(x, for_normals), settle(y, for_normals), settle(z, for_normals)},
          settle(side.distance, for_lengths)};
}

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

inline int dominant_axis(Vec3d v) {
  const Vec3d size{std::abs(v.x), std::abs(v.y), std::abs(v.z)};
  return size.z >= size.x && size.z >= size.y ? 2 : size.x >= size.y ? 0 : 1;
}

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
