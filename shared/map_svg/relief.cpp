#include "shared/map_svg/relief.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tallyho::map_svg {
namespace {

/// Where the detail is. A town on a vast plain gets the town, and not the plain.
Box detailed_bounds(std::span<const Vec3> vertices) {
  Box bounds;
  std::vector<float> values(vertices.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(vertices, values.begin(), [axis](Vec3 v) { return v[axis]; });
    std::ranges::sort(values);
    const std::size_t outliers = axis < 2 ? values.size() / 100 : 0;
    const float low = values[outliers];
    const float high = values[values.size() - 1 - outliers];
    bounds.min[axis] = std::max(values.front(), low - (high - low) / 4);
    bounds.max[axis] = std::min(values.back(), high + (high - low) / 4);
  }
  return bounds;
}

std::optional<Vec3> ground_at(const World& world, float x, float y, float top, float bottom) {
  const Trace drop = world.ray({x, y, top}, {x, y, bottom}, stops_sight);
  return drop.hit() && !drop.started_solid ? std::optional(drop.end) : std::nullopt;
}

/// From the heights of neighbours, which show a wall or a slope that one triangle would miss.
void find_normals(Relief& relief) {
  const auto cell_at = [&](int column, int row) -> std::optional<Relief::Cell>& {
    return relief.cells[std::clamp(row, 0, relief.rows - 1) * relief.columns +
                        std::clamp(column, 0, relief.columns - 1)];
  };
  for (int row = 0; row < relief.rows; ++row) {
    for (int column = 0; column < relief.columns; ++column) {
      std::optional<Relief::Cell>& cell = cell_at(column, row);
      if (!cell) continue;
      const auto height = [&, own = *cell](int east, int north) {
        return cell_at(column + east, row + north).value_or(own).height;
      };
      cell->normal = normalized(
          Vec3{height(-1, 0) - height(1, 0), height(0, -1) - height(0, 1), 2 * relief.cell_size});
    }
  }
}

}  // namespace

Relief sample_relief(const World& world, float roof_height) {
  assert(!world.geometry().mesh.vertices.empty());
  const Box all = detailed_bounds(world.geometry().mesh.vertices);
  Relief relief{.bounds = all};
  relief.cell_size = std::max({all.size().x, all.size().y, 1.0F}) / max_relief_cells;
  const auto cells_over = [&](float units) {
    return std::clamp(static_cast<int>(std::lround(units / relief.cell_size)), 1, max_relief_cells);
  };
  relief.columns = cells_over(all.size().x);
  relief.rows = cells_over(all.size().y);

  std::swap(relief.bounds.min.z, relief.bounds.max.z);
  const float top = all.max.z + 1;
  const float bottom = all.min.z - 1;
  for (int row = 0; row < relief.rows; ++row) {
    for (int column = 0; column < relief.columns; ++column) {
      const float x = all.min.x + (static_cast<float>(column) + 0.5F) * relief.cell_size;
      const float y = all.min.y + (static_cast<float>(row) + 0.5F) * relief.cell_size;
      std::optional<Vec3> ground =
          ground_at(world, x, y, std::clamp(roof_height, bottom, top), bottom);
      if (!ground && roof_height < top) ground = ground_at(world, x, y, top, bottom);
      std::optional<Relief::Cell>& cell = relief.cells.emplace_back();
      if (!ground) continue;
      cell = {.height = ground->z, .medium = world.liquid_at(*ground + up)};
      relief.bounds.min.z = std::min(relief.bounds.min.z, ground->z);
      relief.bounds.max.z = std::max(relief.bounds.max.z, ground->z);
    }
  }
  if (relief.bounds.min.z > relief.bounds.max.z) relief.bounds = all;
  find_normals(relief);
  return relief;
}

}  // namespace tallyho::map_svg
