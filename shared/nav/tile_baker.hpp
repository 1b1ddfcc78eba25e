// Bakes one tile of the navmesh, with Recast.
#pragma once

#include "shared/nav/tile_plan.hpp"

namespace tallyho::nav {

/// A polygon's flags. Queries pass over a polygon that has none.
constexpr unsigned short walkable_flag = 1;
constexpr unsigned short open_air_flag = 2;  ///< no solid is above it
constexpr unsigned short water_flag = 4;     ///< one swims there

/// Recast gives ground of each area polygons of its own. It has 63, so barriers share theirs.
constexpr unsigned char water_area = 1;
constexpr unsigned char first_barrier_area = 2;
constexpr unsigned char barrier_areas = 61;

constexpr unsigned char area_of_barrier(std::size_t index) {
  return static_cast<unsigned char>(first_barrier_area + index % barrier_areas);
}
constexpr bool is_barrier_area(unsigned char area) {
  return area >= first_barrier_area && area < first_barrier_area + barrier_areas;
}

struct BakedTile {
  std::vector<unsigned char> data;  ///< in Detour's format; empty when there is no ground
  bool failed = false;              ///< there was ground, but more intricate than a tile can hold
};

BakedTile bake_tile(const Tile& tile);

}  // namespace tallyho::nav
