// Samples a dense mesh on a grid, so that its picture has a bounded size.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "shared/sim/collision/world.hpp"

namespace tallyho::map_svg {

/// Along the longer side.
constexpr int max_relief_cells = 240;

struct Relief {
  struct Cell {
    float height = 0;
    Vec3 normal;
    Medium medium = Medium::air;  ///< of the liquid that covers it
  };

  Box bounds;  ///< z spans the heights of its cells
  float cell_size = 1;
  int columns = 0;
  int rows = 0;
  /// Row by row from the least corner. Empty where there is no ground.
  std::vector<std::optional<Cell>> cells;
};

/// The ground that lies under `roof_height`, or failing that over it. The world must have a mesh.
Relief sample_relief(const World& world, float roof_height);

}  // namespace tallyho::map_svg
