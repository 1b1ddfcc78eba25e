// Turns patches into triangles, and meshes into convex solids.
#pragma once

#include <span>
#include <vector>

#include "server/level/source.hpp"
#include "shared/sim/collision/brush_builder.hpp"

namespace tallyho::level {

/// A curved surface of Quake III: a grid of quadratic Bezier pieces that share their borders.
struct Patch {
  int rows = 0;
  int columns = 0;
  std::vector<Vec3d> points;  ///< row after row
  std::optional<SurfaceId> surface;
  Material material;

  Vec3d at(int row, int column) const { return points[row * columns + column]; }
};

/// Throws InputError unless a patch may have that many control points along a side.
int patch_side(const Source& source, double points, int line);

/// Adds the triangles that stand for the patch: more where it curves more.
void add_patch(Source& source, SourceEntity& entity, const Patch& patch, int line);

/// The sides of the smallest convex solid around the points; fewer than four if they are flat.
std::vector<HalfSpace> hull_around(std::span<const Vec3d> points);

}  // namespace tallyho::level
