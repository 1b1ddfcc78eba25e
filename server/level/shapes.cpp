#include "server/level/shapes.hpp"

#include <algorithm>
#include <cmath>

#include <LinearMath/btConvexHullComputer.h>
#include <fmt/core.h>

#include "server/level/limits.hpp"

namespace tallyho::level {
namespace {

/// How far the triangles may stray from a curve, given enough steps.
constexpr double curve_tolerance = 2;
constexpr int max_curve_steps = 8;

Patch transposed(const Patch& patch) {
  Patch result{patch.columns, patch.rows};
  for (int column = 0; column < patch.columns; ++column) {
    for (int row = 0; row < patch.rows; ++row) result.points.push_back(patch.at(row, column));
  }
  return result;
}

/// For the curves that start in `row`. All take the same number, so that no cracks open.
int steps_for(const Patch& patch, int row) {
  double bulge = 0;
  for (int column = 0; column < patch.columns; ++column) {
    const Vec3d start = patch.at(row, column);
    const Vec3d chord = normalized(patch.at(row + 2, column) - start);
    const Vec3d pull = patch.at(row + 1, column) - start;
    bulge = std::max(bulge, length(pull - chord * dot(pull, chord)) / 2);
  }
  // Twice the steps leave a quarter of the error.
  const int steps = static_cast<int>(std::ceil(std::sqrt(bulge / curve_tolerance)));
  return std::clamp(steps, 1, max_curve_steps);
}

/// Replaces the rows of control points with rows that lie on the curves.
Patch with_rows_sampled(const Patch& patch) {
  Patch result{0, patch.columns};
  for (int row = 0; row + 2 < patch.rows; row += 2) {
    const int steps = steps_for(patch, row);
    for (int step = row == 0 ? 0 : 1; step <= steps; ++step, ++result.rows) {
      const double t = static_cast<double>(step) / steps;
      for (int column = 0; column < patch.columns; ++column) {
        const Vec3d middle = patch.at(row + 1, column);
        result.points.push_back(lerp(lerp(patch.at(row, column), middle, t),
                                     lerp(middle, patch.at(row + 2, column), t), t));
      }
    }
  }
  return result;
}

}  // namespace

int patch_side(const Source& source, double points, int line) {
  if (points < 3 || points > max_patch_side || std::fmod(points, 2) != 1) {
    source.fail(line, fmt::format("a patch has a side of {:g} points; it needs an odd number from "
                                  "3 to {}",
                                  points, max_patch_side));
  }
  return static_cast<int>(points);
}

void add_patch(Source& source, SourceEntity& entity, const Patch& patch, int line) {
  for (const Vec3d point : patch.points) source.require_in_world(point, line);
  const Patch mesh = transposed(with_rows_sampled(transposed(with_rows_sampled(patch))));
  for (int row = 1; row < mesh.rows; ++row) {
    for (int column = 1; column < mesh.columns; ++column) {
      const Vec3d first = mesh.at(row - 1, column - 1);
      const Vec3d opposite = mesh.at(row, column);
      source.add_triangle(entity, {first, mesh.at(row, column - 1), opposite}, patch.surface,
                          patch.material, line);
      source.add_triangle(entity, {first, opposite, mesh.at(row - 1, column)}, patch.surface,
                          patch.material, line);
    }
  }
}

std::vector<HalfSpace> hull_around(std::span<const Vec3d> points) {
  if (points.empty()) return {};
  btConvexHullComputer hull;
  hull.compute(&points.front().x, sizeof(Vec3d), static_cast<int>(points.size()), 0, 0);

  // Bullet rounds the points to a coarse grid, so it only chooses them: planes use the originals.
  const auto corner = [&](int vertex) { return points[hull.original_vertex_index[vertex]]; };
  std::vector<HalfSpace> sides;
  for (int face = 0; face < hull.faces.size(); ++face) {
    const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[face]];
    const Vec3d start = corner(first->getSourceVertex());
    Vec3d area;
    for (const auto* edge = first->getNextEdgeOfFace(); edge != first;
         edge = edge->getNextEdgeOfFace()) {
      area +=
          cross(corner(edge->getSourceVertex()) - start, corner(edge->getTargetVertex()) - start);
    }
    const Vec3d normal = normalized(area);
    if (normal != Vec3d{}) sides.push_back({normal, dot(normal, start)});
  }
  return sides;
}

}  // namespace tallyho::level
