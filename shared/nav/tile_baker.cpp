#include "shared/nav/tile_baker.hpp"

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/DetourNavMeshBuilder.h>
#include <recastnavigation/Recast.h>

#include "shared/nav/axes.hpp"
#include "shared/nav/column.hpp"

namespace tallyho::nav {
namespace {

// The walker is a standing player of the default size, so that where animals go players can follow.
constexpr float walker_height = 56;
constexpr float walker_climb = 18;
/// In water this deep, one swims.
constexpr float walker_waist = 28;

/// The ground that a barrier marks reaches this far beyond it, as a thin strip gets no polygon.
constexpr float barrier_margin = 8;

constexpr int min_region_cells = 4;
constexpr int merge_region_cells = 400;
constexpr float max_edge_error_cells = 1;
constexpr float height_sample_cells = 6;
constexpr float max_height_error = 8;

/// Keeps a brush that only touches a cell out of it.
constexpr float touch_margin = 0.05F;

/// Recast's pipeline, one method a stage.
class TileBaker {
 public:
  explicit TileBaker(const Tile& tile) : tile_(tile), bounds_(tile.bounds()) { fit_heights(); }

  BakedTile bake() {
    if (!fill_solids() || !find_floors() || !outline_floors()) return {.failed = true};
    if (mesh_.npolys == 0) return {};
    if (mesh_.npolys > max_tile_polygons) return {.failed = true};
    for (int polygon = 0; polygon < mesh_.npolys; ++polygon) {
      mesh_.flags[polygon] = walkable_flag | (is_in_open_air(polygon) ? open_air_flag : 0) |
                             (mesh_.areas[polygon] == water_area ? water_flag : 0);
    }
    return pack();
  }

 private:
  float cell_width() const { return tile_.resolution.cell_width; }
  int cells_across() const { return tile_.resolution.cells_across(); }
  int headroom() const { return static_cast<int>(std::ceil(walker_height / cell_height_)); }
  int climb() const { return static_cast<int>(walker_climb / cell_height_); }

  /// Heights are whole units unless the tile is too tall for Recast to count them.
  void fit_heights() {
    const SolidList& solids = tile_.world->solids();
    Box all = solids.bounds(tile_.solids.front());
    for (const SolidId id : tile_.solids) all = all.merged(solids.bounds(id));
    for (const auto& [solid, index] : tile_.bridges) all = all.merged(solid.bounds);
    bounds_.min.z = std::floor(std::max(all.min.z, -world_extent)) - 1;
    bounds_.max.z = std::min(all.max.z, world_extent) + walker_height;
    while (bounds_.size().z / cell_height_ > RC_SPAN_MAX_HEIGHT) cell_height_ *= 2;
  }

  int level_of(float z, bool round_up) const {
    const float level = (z - bounds_.min.z) / cell_height_;
    const float whole = round_up ? std::ceil(level - touch_margin) : level + touch_margin;
    return static_cast<int>(std::clamp<float>(whole, 0, RC_SPAN_MAX_HEIGHT));
  }

  int cell_at(float offset) const {
    return static_cast<int>(
        std::clamp(offset / cell_width(), 0.0F, static_cast<float>(cells_across() - 1)));
  }

  template <typename Visit>
  void for_each_column(const auto& solid, Visit visit, float margin = 0) const {
    const Box box = solid.bounds.grown(margin);
    const int first_x = cell_at(box.min.x - bounds_.min.x);
    const int last_x = cell_at(box.max.x - bounds_.min.x);
    const int last_y = cell_at(bounds_.max.y - box.min.y);
    for (int y = cell_at(bounds_.max.y - box.max.y); y <= last_y; ++y) {
      for (int x = first_x; x <= last_x; ++x) {
        const Vec3 centre{bounds_.min.x + (static_cast<float>(x) + 0.5F) * cell_width(),
                          bounds_.max.y - (static_cast<float>(y) + 0.5F) * cell_width(), 0};
        if (const auto column =
                column_of(solid, centre, cell_width() / 2 - touch_margin + margin)) {
          visit(x, y, *column);
        }
      }
    }
  }

  bool fill_solids() {
    const RecastPoint low = to_recast({bounds_.min.x, bounds_.max.y, bounds_.min.z});
    const RecastPoint high = to_recast({bounds_.max.x, bounds_.min.y, bounds_.max.z});
    if (!rcCreateHeightfield(&context_, solid_, cells_across(), cells_across(), low.data(),
                             high.data(), cell_width(), cell_height_)) {
      return false;
    }
    // Recast makes a span walkable when it swallows a walkable one that is added later, however
    // far below its top that lies. So the steep ones go in last.
    bool added = true;
    for (const auto& [solid, index] : tile_.bridges)
      for_each_column(solid,
                      [&](int x, int y, const Column& column) { added &= add_span(x, y, column); });
    std::vector<SolidId> partly_steep;
    for (const SolidId id : tile_.solids) {
      bool is_steep = false;
      for_each_column(tile_.world->solids().solid(id), [&](int x, int y, const Column& column) {
        is_steep |= !column.walkable;
        if (column.walkable) added &= add_span(x, y, column);
      });
      if (is_steep) partly_steep.push_back(id);
    }
    for (const SolidId id : partly_steep) {
      for_each_column(tile_.world->solids().solid(id), [&](int x, int y, const Column& column) {
        if (!column.walkable) added &= add_span(x, y, column);
      });
    }
    return added;
  }

  bool add_span(int x, int y, const Column& column) {
    const int top = std::max(level_of(column.top, true), 1);
    const int bottom = std::min(level_of(column.bottom, false), top - 1);
    return rcAddSpan(&context_, solid_, x, y, static_cast<unsigned short>(bottom),
                     static_cast<unsigned short>(top),
                     column.walkable ? RC_WALKABLE_AREA : RC_NULL_AREA, climb() / 2);
  }

  bool find_floors() {
    rcFilterLowHangingWalkableObstacles(&context_, climb(), solid_);
    rcFilterWalkableLowHeightSpans(&context_, headroom(), solid_);
    keep_lowest_storeys();
    if (!rcBuildCompactHeightfield(&context_, headroom(), climb(), solid_, floors_)) return false;
    for (const Brush* hazard : tile_.hazards) mark(*hazard, 0, walker_height, RC_NULL_AREA);
    if (!rcErodeWalkableArea(&context_, tile_.resolution.clearance, floors_)) return false;
    for (const auto& [solid, index] : tile_.barriers)
      mark(solid, walker_climb, walker_height, area_of_barrier(index), barrier_margin);
    for (const auto& [solid, index] : tile_.bridges) mark(solid, -2, 0, area_of_barrier(index));
    for (const Brush* water : tile_.water) mark(*water, walker_waist, walker_waist, water_area);
    return true;
  }

  /// Recast cannot link more floors than this, one above another.
  void keep_lowest_storeys() {
    for (int cell = 0; cell < cells_across() * cells_across(); ++cell) {
      int storeys = 0;
      for (rcSpan* span = solid_.spans[cell]; span != nullptr; span = span->next) {
        if (span->area != RC_NULL_AREA && ++storeys >= RC_NOT_CONNECTED) span->area = RC_NULL_AREA;
      }
    }
  }

  /// Gives `area` to the floors on which a walker would be in the volume, anywhere from `low` to
  /// `high` above the soles.
  void mark(const Brush& volume, float low, float high, unsigned char area, float margin = 0) {
    const auto mark_cell = [&](int x, int y, const Column& column) {
      const int lowest = level_of(column.bottom - high, false);
      const int highest = level_of(column.top - low, true);
      const rcCompactCell& cell = floors_.cells[x + y * cells_across()];
      for (unsigned i = cell.index; i < unsigned{cell.index} + cell.count; ++i) {
        const int level = floors_.spans[i].y;
        if (level >= lowest && level < highest && floors_.areas[i] != RC_NULL_AREA)
          floors_.areas[i] = area;
      }
    };
    for_each_column(volume, mark_cell, margin);
  }

  bool outline_floors() {
    rcContourSet contours;
    return rcBuildDistanceField(&context_, floors_) &&
           rcBuildRegions(&context_, floors_, tile_.resolution.border(), min_region_cells,
                          merge_region_cells) &&
           rcBuildContours(&context_, floors_, max_edge_error_cells, 0, contours) &&
           (contours.nconts == 0 ||
            rcBuildPolyMesh(&context_, contours, DT_VERTS_PER_POLYGON, mesh_));
  }

  /// Judged at the polygon's middle.
  bool is_in_open_air(int polygon) const {
    const unsigned short* corners = mesh_.polys + std::ptrdiff_t{polygon} * 2 * mesh_.nvp;
    int x = 0;
    int y = 0;
    int level = 0;
    int count = 0;
    for (; count < mesh_.nvp && corners[count] != RC_MESH_NULL_IDX; ++count) {
      const unsigned short* corner = mesh_.verts + std::ptrdiff_t{corners[count]} * 3;
      x += corner[0];
      y += corner[2];
      level += corner[1];
    }
    const int border = tile_.resolution.border();
    const rcSpan* span = solid_.spans[x / count + border + (y / count + border) * cells_across()];
    while (span != nullptr && static_cast<int>(span->smin) <= level / count) span = span->next;
    return span == nullptr;
  }

  BakedTile pack() {
    const std::unique_ptr<rcPolyMeshDetail, decltype(&rcFreePolyMeshDetail)> detail(
        rcAllocPolyMeshDetail(), rcFreePolyMeshDetail);
    if (!rcBuildPolyMeshDetail(&context_, mesh_, floors_, height_sample_cells * cell_width(),
                               max_height_error, *detail)) {
      return {.failed = true};
    }
    dtNavMeshCreateParams params{.verts = mesh_.verts,
                                 .vertCount = mesh_.nverts,
                                 .polys = mesh_.polys,
                                 .polyFlags = mesh_.flags,
                                 .polyAreas = mesh_.areas,
                                 .polyCount = mesh_.npolys,
                                 .nvp = mesh_.nvp,
                                 .detailMeshes = detail->meshes,
                                 .detailVerts = detail->verts,
                                 .detailVertsCount = detail->nverts,
                                 .detailTris = detail->tris,
                                 .detailTriCount = detail->ntris,
                                 .tileX = tile_.column,
                                 .tileY = tile_.row,
                                 .walkableHeight = walker_height,
                                 .walkableClimb = walker_climb,
                                 .cs = cell_width(),
                                 .ch = cell_height_,
                                 .buildBvTree = true};
    rcVcopy(params.bmin, mesh_.bmin);
    rcVcopy(params.bmax, mesh_.bmax);
    unsigned char* data = nullptr;
    int size = 0;
    if (!dtCreateNavMeshData(&params, &data, &size)) return {.failed = true};
    const std::unique_ptr<unsigned char, decltype(&dtFree)> owner(data, dtFree);
    return {.data = {data, data + size}};
  }

  const Tile& tile_;
  Box bounds_;
  float cell_height_ = 1;
  rcContext context_{false};
  rcHeightfield solid_;
  rcCompactHeightfield floors_;
  rcPolyMesh mesh_;
};

}  // namespace

BakedTile bake_tile(const Tile& tile) { return TileBaker(tile).bake(); }

}  // namespace tallyho::nav
