#include "shared/nav/nav_query.hpp"

#include <algorithm>
#include <cassert>
#include <new>
#include <utility>

#include <recastnavigation/DetourNavMeshQuery.h>

#include "shared/nav/axes.hpp"
#include "shared/nav/tile_baker.hpp"

namespace tallyho::nav {
namespace {

/// A search that needs more than either of these gives a partial path.
constexpr int max_search_nodes = 4096;
constexpr int max_corridor = 1024;

constexpr int max_corners = 16;
constexpr int max_slide_polygons = 16;
constexpr int max_ray_polygons = 128;

/// For each unit of the way through a closed barrier, so that any way round is taken.
constexpr float closed_cost = 10000;

/// A corner this near has been reached.
constexpr float corner_reach = 0.5F;

}  // namespace

struct NavQuery::Scratch {
  dtNavMeshQuery detour;
  dtQueryFilter filter;
  std::array<PolygonId, max_corridor> corridor{};

  /// How much of the way is clear, and the polygons along that.
  std::pair<float, std::span<const PolygonId>> ray(const NavPoint& from, Vec3 to) {
    float fraction = 0;
    RecastPoint normal{};
    int count = 0;
    const dtStatus status =
        detour.raycast(from.polygon, to_recast(from.position).data(), to_recast(to).data(), &filter,
                       &fraction, normal.data(), corridor.data(), &count, max_ray_polygons);
    if (status != DT_SUCCESS || count == 0) return {0, {&from.polygon, 1}};
    return {std::min(fraction, 1.0F), std::span(corridor).first(count)};
  }
};

NavQuery::NavQuery(const NavMesh& mesh, Water water)
    : mesh_(mesh), scratch_(std::make_unique<Scratch>()) {
  if (water == Water::avoided) scratch_->filter.setExcludeFlags(water_flag);
  if (dtStatusFailed(scratch_->detour.init(&mesh.detour(), max_search_nodes))) {
    throw std::bad_alloc();
  }
}

NavQuery::~NavQuery() = default;

// Of the barriers that share an area, one that is open opens all: a walker then finds out by
// trying.
void NavQuery::close_barriers(std::span<const PlacedMover> movers) {
  const std::span<const Barrier> barriers = mesh_.barriers();
  for (std::size_t i = 0; i < barriers.size(); ++i) {
    if (!barriers[i].is_closed(movers[barriers[i].mover].offset)) {
      scratch_->filter.setAreaCost(area_of_barrier(i), 1);
    } else if (i < barrier_areas) {
      scratch_->filter.setAreaCost(area_of_barrier(i), closed_cost);
    }
  }
}

// Either end may lie in the margin of a barrier, on the near side of it.
bool NavQuery::crosses_barrier(std::span<const PolygonId> corridor) const {
  if (mesh_.barriers().empty()) return false;
  const auto is_closed = [&](PolygonId id) {
    unsigned char area = 0;
    mesh_.detour().getPolyArea(id, &area);
    return scratch_->filter.getAreaCost(area) == closed_cost;
  };
  const auto first = std::ranges::find_if_not(corridor, is_closed);
  const auto closed = std::find_if(first, corridor.end(), is_closed);
  return !std::all_of(closed, corridor.end(), is_closed);
}

std::optional<NavPoint> NavQuery::locate(Vec3 position, float across, float height) const {
  if (!Box{}.grown(2 * world_extent).contains(position)) return std::nullopt;
  const RecastPoint extents{across, height, across};
  PolygonId polygon = 0;
  RecastPoint nearest{};
  scratch_->detour.findNearestPoly(to_recast(position).data(), extents.data(), &scratch_->filter,
                                   &polygon, nearest.data());
  if (polygon == 0) return std::nullopt;
  // Detour compares only the polygons' boxes with the extents.
  const Vec3 found = from_recast(nearest.data());
  const Vec3 offset = found - position;
  if (length(horizontal(offset)) > across || std::abs(offset.z) > height) return std::nullopt;
  return NavPoint{found, polygon};
}

NavPoint NavQuery::random_place(Island island, Random& random) const {
  assert(island < mesh_.island_count());
  const NavPoint rough = mesh_.sample(island, random);
  return on_surface(rough.polygon, rough.position);
}

NavPoint NavQuery::slide(const NavPoint& from, Vec3 to) const {
  RecastPoint end{};
  int count = 0;
  const dtStatus status = scratch_->detour.moveAlongSurface(
      from.polygon, to_recast(from.position).data(), to_recast(to).data(), &scratch_->filter,
      end.data(), scratch_->corridor.data(), &count, max_slide_polygons);
  if (status != DT_SUCCESS || count == 0) return from;
  return on_surface(scratch_->corridor[count - 1], from_recast(end.data()));
}

NavPoint NavQuery::cast(const NavPoint& from, Vec3 to) const {
  const auto [fraction, polygons] = scratch_->ray(from, to);
  return on_surface(polygons.back(), lerp(from.position, to, fraction));
}

bool NavQuery::reaches_directly(const NavPoint& from, const NavPoint& to) const {
  if (from.polygon == to.polygon) return true;
  // The ray is blind to height: it can end on a floor above or below the goal's.
  const auto [fraction, polygons] = scratch_->ray(from, to.position);
  return fraction == 1 && polygons.back() == to.polygon && !crosses_barrier(polygons);
}

PathResult NavQuery::find_path(const NavPoint& from, const NavPoint& to, Path& path) {
  assert(from.polygon != 0 && to.polygon != 0);
  auto& [detour, filter, corridor] = *scratch_;
  int count = 0;
  detour.findPath(from.polygon, to.polygon, to_recast(from.position).data(),
                  to_recast(to.position).data(), &filter, corridor.data(), &count, max_corridor);
  path.corridor.assign(corridor.begin(), corridor.begin() + count);
  find_corners(from.position, to.position, path);
  const bool arrives = count > 0 && corridor[count - 1] == to.polygon;
  return arrives && !crosses_barrier(path.corridor) ? PathResult::complete : PathResult::partial;
}

bool NavQuery::follow(const NavPoint& from, const NavPoint& to, Path& path) const {
  auto& corridor = path.corridor;
  const auto first = std::find(corridor.begin(), corridor.end(), from.polygon);
  const auto last = std::find(first, corridor.end(), to.polygon);
  if (last == corridor.end() || crosses_barrier({first, last + 1})) return false;
  const auto passed = first - corridor.begin();
  corridor.erase(last + 1, corridor.end());
  corridor.erase(corridor.begin(), corridor.begin() + passed);
  find_corners(from.position, to.position, path);
  return true;
}

float NavQuery::length_along(std::span<const PolygonId> corridor, Vec3 from, Vec3 to) const {
  constexpr int max_points = 256;
  std::array<float, std::size_t{3} * max_points> points{};
  int count = 0;
  scratch_->detour.findStraightPath(to_recast(from).data(), to_recast(to).data(), corridor.data(),
                                    static_cast<int>(corridor.size()), points.data(), nullptr,
                                    nullptr, &count, max_points);
  float total = 0;
  for (std::ptrdiff_t i = 1; i < count; ++i) {
    const Vec3 corner = from_recast(points.data() + 3 * i);
    total += distance(std::exchange(from, corner), corner);
  }
  return total + distance(from, to);
}

NavPoint NavQuery::on_surface(PolygonId polygon, Vec3 position) const {
  RecastPoint closest = to_recast(position);
  scratch_->detour.closestPointOnPoly(polygon, to_recast(position).data(), closest.data(), nullptr);
  return {from_recast(closest.data()), polygon};
}

void NavQuery::find_corners(Vec3 from, Vec3 to, Path& path) const {
  std::array<float, std::size_t{3} * max_corners> points{};
  int count = 0;
  scratch_->detour.findStraightPath(to_recast(from).data(), to_recast(to).data(),
                                    path.corridor.data(), static_cast<int>(path.corridor.size()),
                                    points.data(), nullptr, nullptr, &count, max_corners);
  path.corners.clear();
  for (std::ptrdiff_t i = 1; i < count; ++i) {
    const Vec3 corner = from_recast(points.data() + 3 * i);
    if (path.corners.empty() && length(horizontal(corner - from)) < corner_reach) continue;
    path.corners.push_back(corner);
  }
}

}  // namespace tallyho::nav
