#include "shared/nav/tile_plan.hpp"

#include <algorithm>
#include <limits>

#include "shared/nav/column.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::nav {
namespace {

/// 16 units of clearance is just over half a player's width.
constexpr Resolution fine{.cell_width = 8, .clearance = 2};
/// For a tile of nothing but level floors, which it bakes 128 times faster.
constexpr Resolution coarse{.cell_width = 128, .clearance = 0};

/// In cells visited. It comes to a few seconds of CPU.
constexpr double work_budget = 12e6;
/// Bounds a thread's memory: about a hundred solids deep, all over the tile.
constexpr double max_tile_work = 2e6;
constexpr std::size_t max_landmarks = 256;

struct Candidate {
  float distance_squared = 0;
  int column = 0;
  int row = 0;
};

int tile_index(float coordinate) {
  return static_cast<int>(
      std::floor(std::clamp(coordinate, -world_extent, world_extent) / tile_width));
}

/// Every tile within the solids' bounds, those nearest to a landmark first.
std::vector<Candidate> rank_tiles(const Geometry& geometry, std::span<const Vec3> landmarks) {
  const Vec3 fallback = busiest_point(geometry);
  if (landmarks.empty()) landmarks = {&fallback, 1};
  landmarks = landmarks.first(std::min(landmarks.size(), max_landmarks));

  Box all = geometry.solids.front().bounds;
  for (const Brush& solid : geometry.solids) all = all.merged(solid.bounds);

  std::vector<Candidate> candidates;
  for (int row = tile_index(-all.max.y); row <= tile_index(-all.min.y - 1); ++row) {
    for (int column = tile_index(all.min.x); column <= tile_index(all.max.x - 1); ++column) {
      const Vec3 centre = Tile{column, row, fine}.bounds().centre();
      float nearest = std::numeric_limits<float>::max();
      for (const Vec3 landmark : landmarks) {
        nearest = std::min(nearest, length_squared(horizontal(landmark - centre)));
      }
      candidates.push_back({nearest, column, row});
    }
  }
  std::ranges::stable_sort(candidates, {}, &Candidate::distance_squared);
  return candidates;
}

std::vector<const Brush*> brushes_in(const Box& box, std::span<const Brush> brushes) {
  std::vector<const Brush*> found;
  for (const Brush& brush : brushes) {
    if (brush.bounds.overlaps(box) && overlaps(brush, box)) found.push_back(&brush);
  }
  return found;
}

/// A convex brush that is the same at the middle and the corners is the same all over.
bool is_level_across(const Brush& brush, const Box& box) {
  const auto middle = column_of(brush, box.centre(), 0);
  const std::array<Vec3, 4> corners{
      {box.min, box.max, {box.min.x, box.max.y, 0}, {box.max.x, box.min.y, 0}}};
  return middle && std::ranges::all_of(corners, [&](Vec3 corner) {
           const auto column = column_of(brush, corner, 0);
           return column && std::abs(column->top - middle->top) < 1 &&
                  std::abs(column->bottom - middle->bottom) < 1;
         });
}

Tile gather_tile(const Candidate& at, const Geometry& geometry, const BakeHints& hints) {
  Tile tile{at.column, at.row, coarse};
  const Box box = tile.bounds();
  tile.solids = brushes_in(box, geometry.solids);
  tile.hazards = brushes_in(box, hints.hazards);
  const auto is_level = [&](const Brush* brush) { return is_level_across(*brush, box); };
  if (!std::ranges::all_of(tile.solids, is_level) || !std::ranges::all_of(tile.hazards, is_level)) {
    tile.resolution = fine;
  }
  return tile;
}

double work_of(const Tile& tile) {
  const Box box = tile.bounds();
  const auto cells_under = [&](const Brush* brush) {
    const Vec3 size =
        (box.closest_point(brush->bounds.max) - box.closest_point(brush->bounds.min)) /
        tile.resolution.cell_width;
    return double{(size.x + 1) * (size.y + 1)};
  };
  double work = tile.resolution.cells_across() * tile.resolution.cells_across();
  for (const Brush* solid : tile.solids) work += cells_under(solid);
  for (const Brush* hazard : tile.hazards) work += cells_under(hazard);
  return work;
}

}  // namespace

Box Tile::bounds() const {
  const float border = static_cast<float>(resolution.border()) * resolution.cell_width;
  const float x = static_cast<float>(column) * tile_width;
  const float y = static_cast<float>(-row) * tile_width;
  return Box{{x, y - tile_width, -world_extent}, {x + tile_width, y, world_extent}}.grown(border);
}

Vec3 busiest_point(const Geometry& geometry) {
  Vec3 median;
  if (geometry.solids.empty()) return median;
  std::vector<float> values(geometry.solids.size());
  for (int axis = 0; axis < 3; ++axis) {
    std::ranges::transform(geometry.solids, values.begin(),
                           [axis](const Brush& solid) { return solid.bounds.centre()[axis]; });
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    median[axis] = *middle;
  }
  return median;
}

TilePlan plan_tiles(const Geometry& geometry, const BakeHints& hints) {
  TilePlan plan;
  if (geometry.solids.empty()) return plan;
  std::vector<Candidate> candidates = rank_tiles(geometry, hints.landmarks);
  if (candidates.size() > max_tiles) {
    candidates.resize(max_tiles);
    plan.cropped = true;
  }
  double work = 0;
  for (const Candidate& candidate : candidates) {
    Tile tile = gather_tile(candidate, geometry, hints);
    if (tile.solids.empty()) continue;
    const double tile_work = work_of(tile);
    work += std::min(tile_work, max_tile_work);
    const bool fits = work <= work_budget && tile_work <= max_tile_work;
    if (fits) plan.tiles.push_back(std::move(tile));
    plan.cropped |= !fits;
    if (work > work_budget) break;
  }
  return plan;
}

}  // namespace tallyho::nav
