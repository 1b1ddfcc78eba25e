#include "shared/nav/tile_plan.hpp"

#include <algorithm>
#include <limits>

#include "shared/nav/column.hpp"
#include "shared/sim/collision/brush_tree.hpp"

namespace tallyho::nav {
namespace {

/// 16 units of clearance is just over half a player's width.
constexpr Resolution fine{.cell_width = 8, .clearance = 2};
/// For the far parts of a large level. On a walkable slope, one cell still rises less than a step.
constexpr Resolution medium{.cell_width = 16, .clearance = 1};
/// For a tile of nothing but level floors, which it bakes 128 times faster.
constexpr Resolution coarse{.cell_width = 128, .clearance = 0};

/// In cells visited. It comes to a few seconds of CPU.
constexpr double fine_budget = 12e6;
/// For a level that overspends that: what stays fine, and the whole.
constexpr double fine_core_budget = 1.5e6;
constexpr double mixed_budget = 48e6;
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

  const SolidList solids(geometry);
  Box all = solids.bounds(0);
  for (SolidId id = 0; id < solids.size(); ++id) all = all.merged(solids.bounds(id));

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

/// Those that stop movement, in order.
std::vector<SolidId> solids_in(const Box& box, const World& world) {
  const SolidList& solids = world.solids();
  std::vector<SolidId> found;
  Effort effort = 0;
  world.tree().any_about(box, effort, [&](SolidId id) {
    const Box bounds = solids.bounds(id);
    if ((solids.contents(id) & stops_movement) == 0 || !bounds.overlaps(box)) return false;
    const bool is_inside = box.contains(bounds.min) && box.contains(bounds.max);
    if (is_inside || overlaps(solids.to_brush(id), box)) found.push_back(id);
    return false;
  });
  std::ranges::sort(found);
  return found;
}

Brush moved(Brush brush, Vec3 offset) {
  brush.bounds = brush.bounds.moved(offset);
  for (Plane& plane : brush.planes) plane.distance += dot(plane.normal, offset);
  return brush;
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

/// A slab that only a switch moves. One that opens by approach is a hatch.
bool is_bridge(const Geometry& geometry, const Mover& mover) {
  const Actuator& actuator = geometry.actuators[mover.actuator];
  const Vec3 size = bounds_of(mover.solids).size();
  return actuator.kind == ActuatorKind::door && actuator.triggers.empty() &&
         !actuator.starts_active && size.z <= 32 && std::min(size.x, size.y) >= 48;
}

void gather_movers(std::span<const Barrier> barriers, Tile& tile) {
  const Geometry& geometry = tile.world->geometry();
  const Box box = tile.bounds();
  for (std::size_t i = 0; i < barriers.size(); ++i) {
    const Mover& mover = geometry.movers[barriers[i].mover];
    const auto add = [&](Vec3 offset, auto& list) {
      for (const Brush& solid : mover.solids) {
        if ((solid.contents & stops_movement) != 0 && solid.bounds.moved(offset).overlaps(box))
          list.emplace_back(moved(solid, offset), i);
      }
    };
    add(barriers[i].offset, tile.barriers);
    if (!barriers[i].at_rest && is_bridge(geometry, mover))
      add(barriers[i].other_offset, tile.bridges);
  }
}

Tile gather_tile(const Candidate& at, const World& world, std::span<const Barrier> barriers,
                 const BakeHints& hints) {
  Tile tile{at.column, at.row, coarse, &world};
  const Box box = tile.bounds();
  tile.solids = solids_in(box, world);
  tile.hazards = brushes_in(box, hints.hazards);
  for (const auto& [volume, liquid] : world.geometry().liquids) {
    if (liquid == Medium::water && volume.bounds.overlaps(box)) tile.water.push_back(&volume);
  }
  gather_movers(barriers, tile);
  const auto is_level = [&](const Brush* brush) { return is_level_across(*brush, box); };
  const auto is_level_solid = [&](SolidId id) {
    return is_level_across(world.solids().to_brush(id), box);
  };
  if (!tile.barriers.empty() || !std::ranges::all_of(tile.solids, is_level_solid) ||
      !std::ranges::all_of(tile.hazards, is_level) || !std::ranges::all_of(tile.water, is_level)) {
    tile.resolution = fine;
  }
  return tile;
}

double work_of(const Tile& tile) {
  const Box box = tile.bounds();
  const auto cells_under = [&](const Box& bounds) {
    const Vec3 size = (box.closest_point(bounds.max) - box.closest_point(bounds.min)) /
                      tile.resolution.cell_width;
    return double{(size.x + 1) * (size.y + 1)};
  };
  double work = tile.resolution.cells_across() * tile.resolution.cells_across();
  for (const SolidId id : tile.solids) work += cells_under(tile.world->solids().bounds(id));
  for (const Brush* hazard : tile.hazards) work += cells_under(hazard->bounds);
  for (const Brush* water : tile.water) work += cells_under(water->bounds);
  for (const auto& [solid, index] : tile.barriers) work += cells_under(solid.bounds);
  return work;
}

struct Budget {
  double fine = 0;  ///< once this much is spent, cells are wider
  double whole = 0;
};

/// Returns whether the budget was enough.
bool add_tiles(std::span<const Candidate> candidates, const Budget& budget, const auto& gather,
               TilePlan& plan) {
  double work = 0;
  for (const Candidate& candidate : candidates) {
    Tile tile = gather(candidate);
    if (tile.solids.empty()) continue;
    if (work > budget.fine && tile.resolution.cell_width < medium.cell_width)
      tile.resolution = medium;
    const double tile_work = work_of(tile);
    work += std::min(tile_work, max_tile_work);
    const bool fits = work <= budget.whole && tile_work <= max_tile_work;
    if (fits) plan.tiles.push_back(std::move(tile));
    plan.cropped |= !fits;
    if (work > budget.whole) return false;
  }
  return true;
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
  const SolidList solids(geometry);
  if (solids.size() == 0) return median;
  std::vector<float> values(solids.size());
  for (int axis = 0; axis < 3; ++axis) {
    for (SolidId id = 0; id < solids.size(); ++id) values[id] = solids.bounds(id).centre()[axis];
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle);
    median[axis] = *middle;
  }
  return median;
}

TilePlan plan_tiles(const World& world, std::span<const Barrier> barriers, const BakeHints& hints) {
  if (world.solids().size() == 0) return {};
  std::vector<Candidate> candidates = rank_tiles(world.geometry(), hints.landmarks);
  const bool too_many = candidates.size() > max_tiles;
  if (too_many) candidates.resize(max_tiles);
  const auto gather = [&](const Candidate& at) { return gather_tile(at, world, barriers, hints); };
  TilePlan plan{.cropped = too_many};
  if (add_tiles(candidates, {fine_budget, fine_budget}, gather, plan) || hints.fine_only)
    return plan;
  plan = {.cropped = too_many};
  add_tiles(candidates, {fine_core_budget, mixed_budget}, gather, plan);
  return plan;
}

}  // namespace tallyho::nav
