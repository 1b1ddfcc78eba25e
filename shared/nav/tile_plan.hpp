// Chooses which tiles of a level to bake, and how finely.
#pragma once

#include "shared/nav/nav_mesh.hpp"

namespace tallyho::nav {

constexpr float tile_width = 1024;

/// Detour has 22 bits to name a tile and a polygon in it.
constexpr int max_tiles = 2048;
constexpr int max_tile_polygons = 2048;

/// How finely a tile is sampled.
struct Resolution {
  float cell_width = 0;
  int clearance = 0;  ///< cells kept free beside walls and drops

  /// The cells sampled beyond each side of the tile, so that its edges match its neighbours'.
  constexpr int border() const { return clearance + 2; }
  constexpr int cells_across() const {
    return static_cast<int>(tile_width / cell_width) + 2 * border();
  }
};

/// All that one tile is baked from. Columns count along +X and rows along -Y, as in Detour.
struct Tile {
  int column = 0;
  int row = 0;
  Resolution resolution;
  const World* world = nullptr;
  std::vector<SolidId> solids;
  std::vector<const Brush*> hazards;
  std::vector<const Brush*> water;
  /// Each solid of a barrier, in place, with the barrier's index.
  std::vector<std::pair<Brush, std::size_t>> barriers;
  /// Each solid of a door that is a floor while it rests, with its barrier at the far end.
  std::vector<std::pair<Brush, std::size_t>> bridges;

  /// With the border, and of any height.
  Box bounds() const;
};

struct TilePlan {
  std::vector<Tile> tiles;
  bool cropped = false;
};

/// The tiles to bake, from the landmarks outwards until a fixed budget of work is spent. Where
/// fine cells would overspend it, those further out get wider ones.
TilePlan plan_tiles(const World& world, std::span<const Barrier> barriers, const BakeHints& hints);

}  // namespace tallyho::nav
