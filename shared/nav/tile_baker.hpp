// Bakes one tile of the navmesh, with Recast.
#pragma once

#include "shared/nav/tile_plan.hpp"

namespace tallyho::nav {

/// A polygon's flags. Queries pass over a polygon that has none.
constexpr unsigned short walkable_flag = 1;
constexpr unsigned short open_air_flag = 2;  ///< no solid is above it

struct BakedTile {
  std::vector<unsigned char> data;  ///< in Detour's format; empty when there is no ground
  bool failed = false;              ///< there was ground, but more intricate than a tile can hold
};

BakedTile bake_tile(const Tile& tile);

}  // namespace tallyho::nav
