#include "shared/sim/collision/brush_builder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tallyho {
namespace {

/// Detail finer than this is dropped from a brush.
constexpr double finest_detail = 1e-3;

struct BrushFace {
  HalfSpace side;
  Polygon polygon;
};

std::vector<BrushFace> faces_of_box(Vec3d min, Vec3d max) {
  std::vector<BrushFace> faces;
  for (int axis = 0; axis < 3; ++axis) {
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    Polygon low{min, min, min, min};
    low[1][v] = low[2][v] = max[v];
    low[2][u] = low[3][u] = max[u];
    Polygon high(low.rbegin(), low.rend());
    for (Vec3d& corner : high) corner[axis] = max[axis];
    faces.push_back({{unit_axis(axis, -1), -min[axis]}, std::move(low)});
    faces.push_back({{unit_axis(axis), max[axis]}, std::move(high)});
  }
  return faces;
}

/// Cuts a box by each side in turn. A side that would take off no more than `slack` is passed over,
/// which disposes of repeats and bevels.
std::vector<BrushFace> carve(Vec3d min, Vec3d max, std::span<const HalfSpace> sides, double slack) {
  std::vector<BrushFace> faces = faces_of_box(min, max);
  Polygon scratch;
  for (const HalfSpace& side : sides) {
    const auto is_cut = [&](const BrushFace& face) { return any_above(side, face.polygon, slack); };
    if (std::ranges::none_of(faces, is_cut)) continue;
    Polygon cap = sheet_on(side);
    for (BrushFace& face : faces) {
      clip_polygon(cap, face.side, scratch);
      clip_polygon(face.polygon, side, scratch);
    }
    faces.push_back({side, std::move(cap)});
  }
  std::erase_if(faces, [](const BrushFace& f) { return is_sliver(f.polygon, finest_detail); });
  return faces;
}

/// As round_plane does.
Vec3 round_point(Vec3d point) {
  const auto round = [](double length) { return round_plane({{}, length}).distance; };
  return {round(point.x), round(point.y), round(point.z)};
}

/// Nothing when a corner is outside the world.
std::optional<Box> bounds_in_world(std::span<const Vec3d> corners) {
  std::optional<Box> bounds;
  for (const Vec3d corner : corners) {
    if (!is_finite(corner) || std::abs(corner[dominant_axis(corner)]) > world_extent + on_plane) {
      return std::nullopt;
    }
    const Vec3 point = round_point(corner);
    bounds = bounds.value_or(Box{point, point}).merged({point, point});
  }
  return bounds;
}

/// Adds a side, unless the bounds or another plane already face that way.
void add_plane(Brush& brush, const HalfSpace& side) {
  const auto faces_same_way = [&](Vec3d normal) {
    return length_squared(normal - side.normal) < on_plane * on_plane;
  };
  const int axis = dominant_axis(side.normal);
  if (faces_same_way(unit_axis(axis, std::copysign(1, side.normal[axis])))) return;
  for (const Plane& plane : brush.planes) {
    if (faces_same_way(to_double(plane.normal))) return;
  }
  brush.planes.push_back(round_plane(side));
}

/// An edge of a box can meet an edge of the brush where no face of either separates them. The plane
/// that does runs along both edges.
void add_bevels(Brush& brush, std::span<const Vec3d> face, std::span<const Vec3d> corners) {
  Vec3d from = face.back();
  for (const Vec3d to : face) {
    // The face across the edge walks it the other way, and so tries the opposite normals.
    for (int axis = 0; axis < 3; ++axis) {
      const Vec3d across = cross(to - from, unit_axis(axis));
      if (length_squared(across) < finest_detail * finest_detail) continue;
      const Vec3d normal = normalized(across);
      const HalfSpace bevel{normal, dot(normal, to)};
      if (!any_above(bevel, face, 10 * on_plane) && !any_above(bevel, corners, 10 * on_plane)) {
        add_plane(brush, bevel);
      }
    }
    from = to;
  }
}

/// Faces come before bevels, so that `faces_of` finds nothing left for a bevel to cut.
std::optional<Brush> assemble(std::span<const BrushFace> faces) {
  std::vector<Vec3d> corners;
  for (const BrushFace& face : faces) {
    corners.insert(corners.end(), face.polygon.begin(), face.polygon.end());
  }
  const std::optional<Box> bounds = bounds_in_world(corners);
  if (!bounds) return std::nullopt;

  Brush brush{*bounds};
  for (const BrushFace& face : faces) add_plane(brush, face.side);
  for (const BrushFace& face : faces) add_bevels(brush, face.polygon, corners);
  return brush;
}

}  // namespace

std::optional<Brush> make_brush(std::span<const HalfSpace> sides) {
  const auto is_sound = [](const HalfSpace& side) {
    return std::abs(length(side.normal) - 1) < finest_detail && std::isfinite(side.distance);
  };
  if (!std::ranges::all_of(sides, is_sound)) return std::nullopt;

  const Vec3d beyond = Vec3d{2, 2, 2} * world_extent;
  const std::vector<BrushFace> faces = carve(-beyond, beyond, sides, finest_detail);
  if (faces.size() < 4) return std::nullopt;
  return assemble(faces);
}

bool is_sound_triangle(const TriangleCorners& corners) {
  const auto is_in_world = [](Vec3 corner) { return Box{}.grown(world_extent).contains(corner); };
  const auto [a, b, c] = corners;
  return std::ranges::all_of(corners, is_in_world) &&
         !is_sliver({to_double(a), to_double(b), to_double(c)}, finest_detail);
}

std::optional<Brush> make_triangle_brush(Vec3d a, Vec3d b, Vec3d c) {
  const TriangleCorners corners{to_float(a), to_float(b), to_float(c)};
  if (!is_sound_triangle(corners)) return std::nullopt;
  return prism_of(corners);
}

std::vector<Polygon> faces_of(const Brush& brush) {
  std::vector<HalfSpace> sides;
  for (std::size_t side = sides_of_a_box; side < side_count(brush); ++side)
    sides.push_back(side_of(brush, side));
  std::vector<Polygon> polygons;
  const Box& box = brush.bounds;
  for (BrushFace& face : carve(to_double(box.min), to_double(box.max), sides, rounding_slack)) {
    if (!is_sliver(face.polygon, rounding_slack / 2)) polygons.push_back(std::move(face.polygon));
  }
  return polygons;
}

}  // namespace tallyho
