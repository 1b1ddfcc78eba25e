#include "shared/sim/collision/polygon.hpp"

#include <algorithm>
#include <cassert>

namespace tallyho {

bool any_above(const HalfSpace& side, std::span<const Vec3d> points, double slack) {
  return std::ranges::any_of(points, [&](Vec3d p) { return height_above(side, p) > slack; });
}

Polygon sheet_on(const HalfSpace& side) {
  const Vec3d helper = unit_axis((dominant_axis(side.normal) + 1) % 3);
  const Vec3d u = normalized(cross(helper, side.normal)) * (8.0 * world_extent);
  const Vec3d v = cross(side.normal, u);
  const Vec3d centre = side.normal * side.distance;
  return {centre - u - v, centre + u - v, centre + u + v, centre - u + v};
}

void clip_polygon(Polygon& polygon, const HalfSpace& side, Polygon& scratch) {
  if (!any_above(side, polygon, on_plane)) return;
  scratch.clear();
  Vec3d from = polygon.back();
  for (const Vec3d to : polygon) {
    const double before = height_above(side, from);
    const double after = height_above(side, to);
    if (std::min(before, after) < -on_plane && std::max(before, after) > on_plane) {
      scratch.push_back(lerp(from, to, before / (before - after)));
    }
    if (after <= on_plane) scratch.push_back(to);
    from = to;
  }
  polygon.swap(scratch);
}

bool is_sliver(const Polygon& polygon, double width) {
  if (polygon.size() < 3) return true;
  Vec3d twice_area;
  double perimeter = 0;
  Vec3d from = polygon.back();
  for (const Vec3d to : polygon) {
    twice_area += cross(from - polygon[0], to - polygon[0]);
    perimeter += distance(from, to);
    from = to;
  }
  return length(twice_area) <= width * perimeter;
}

HalfSpace side_of(const Brush& brush, std::size_t side) {
  assert(side < side_count(brush));
  if (side < sides_of_a_box) {
    const int axis = static_cast<int>(side / 2);
    if (side % 2 == 0) return {unit_axis(axis, -1), -brush.bounds.min[axis]};
    return {unit_axis(axis), brush.bounds.max[axis]};
  }
  const Plane& plane = brush.planes[side - sides_of_a_box];
  const double size = length(to_double(plane.normal));
  return {to_double(plane.normal) / size, plane.distance / size};
}

}  // namespace tallyho
