// Rasterises a brush for the navmesh.
#pragma once

#include <optional>

#include "shared/sim/collision/geometry.hpp"

namespace tallyho::nav {

/// The heights that a brush fills above a square of ground.
struct Column {
  float bottom = 0;
  float top = 0;
  bool walkable = true;  ///< its top is not too steep
};

/// Recast's own rasteriser takes triangles, and so leaves solids hollow, with floors inside them.
/// Cutting the planes of a Brush or a ConvexSolid fills them, and is cheaper.
std::optional<Column> column_of(const auto& solid, Vec3 centre, float half_width) {
  constexpr float walkable_normal_z = 0.7F;
  constexpr float upright_normal_z = 1e-4F;
  const Box& box = solid.bounds;
  if (centre.x + half_width <= box.min.x || centre.x - half_width >= box.max.x ||
      centre.y + half_width <= box.min.y || centre.y - half_width >= box.max.y) {
    return std::nullopt;
  }
  Column column{box.min.z, box.max.z};
  for (const auto& [normal, distance] : solid.planes) {
    const float room = distance - normal.x * centre.x - normal.y * centre.y +
                       half_width * (std::abs(normal.x) + std::abs(normal.y));
    if (normal.z > upright_normal_z) {
      if (room >= column.top * normal.z) continue;
      column.top = room / normal.z;
      column.walkable = normal.z >= walkable_normal_z;
    } else if (normal.z < -upright_normal_z) {
      column.bottom = std::max(column.bottom, room / normal.z);
    } else if (room <= 0) {
      return std::nullopt;
    }
    if (column.bottom > column.top) return std::nullopt;
  }
  return column;
}

}  // namespace tallyho::nav
