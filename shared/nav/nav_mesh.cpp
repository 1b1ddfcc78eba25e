#include "shared/nav/nav_mesh.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <new>
#include <thread>

#include <recastnavigation/DetourNavMesh.h>
#include <recastnavigation/RecastAlloc.h>

#include "shared/nav/axes.hpp"
#include "shared/nav/nav_query.hpp"
#include "shared/nav/tile_baker.hpp"
#include "shared/util/allocate.hpp"

namespace tallyho::nav {
namespace {

constexpr unsigned max_bake_threads = 4;
constexpr Island no_island = -1;

/// How far from the mesh a landmark may be and still count as on it.
constexpr float landmark_across = 48;
constexpr float landmark_height = 128;

/// Recast and Detour check only some of their allocations, and would leave out a tile for the rest.
void* allocate(std::size_t bytes, auto /*hint*/) { return allocate_or_throw(bytes); }

[[maybe_unused]] const bool libraries_throw =
    (rcAllocSetCustom(allocate, nullptr), dtAllocSetCustom(allocate, nullptr), true);

/// Each result has its own slot, so the threads' timing cannot show in the mesh.
std::vector<BakedTile> bake_tiles(const std::vector<Tile>& tiles) {
  std::vector<BakedTile> baked(tiles.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < tiles.size(); i = next++) baked[i] = bake_tile(tiles[i]);
  };
  std::vector<std::future<void>> workers;
  for (unsigned i = 1; i < std::min(std::thread::hardware_concurrency(), max_bake_threads); ++i) {
    // Where no thread can be had, this one does it all.
    workers.push_back(std::async(std::launch::async | std::launch::deferred, work));
  }
  work();
  for (auto& worker : workers) worker.get();
  return baked;
}

float area_of_polygon(const std::vector<Vec3>& corners) {
  float twice = 0;
  for (std::size_t i = 2; i < corners.size(); ++i) {
    twice += cross(corners[i - 1] - corners[0], corners[i] - corners[0]).z;
  }
  return std::abs(twice) / 2;
}

/// With room for the corners of a hull, and for a runner who cuts a corner.
Brush widened(Brush trigger) {
  constexpr Vec3 margin{8, 8, 0};
  trigger.bounds = {trigger.bounds.min - margin, trigger.bounds.max + margin};
  for (Plane& plane : trigger.planes) plane.distance += length(horizontal(plane.normal)) * margin.x;
  return trigger;
}

/// Those at rest come last, so that they mark the floors which both ends cover.
std::vector<Barrier> barriers_of(const Geometry& geometry) {
  std::vector<Barrier> barriers;
  for (const bool at_rest : {false, true}) {
    for (MoverId id = 0; id < static_cast<MoverId>(geometry.movers.size()); ++id) {
      const Mover& mover = geometry.movers[id];
      const ActuatorKind kind = geometry.actuators[mover.actuator].kind;
      if (kind != ActuatorKind::door && kind != ActuatorKind::lift) continue;
      const Vec3 rest = mover.path.front().offset;
      const Vec3 far = mover.path.back().offset;
      barriers.push_back({id, at_rest, at_rest ? rest : far, at_rest ? far : rest});
    }
  }
  return barriers;
}

}  // namespace

struct IslandPolygons {
  std::vector<PolygonId> ids;
  std::vector<float> area_so_far;
  bool reaches_open_air = false;
  bool under_water = false;
};

struct NavMesh::Data {
  std::vector<BakedTile> tiles;  ///< the memory that `detour` reads
  dtNavMesh detour;
  std::vector<IslandPolygons> islands;
  std::vector<std::size_t> first_index_by_tile;
  std::vector<Island> island_by_index;
  std::vector<Barrier> barriers;
  std::vector<Box> barrier_bounds;
  bool cropped = false;

  std::size_t index_of(PolygonId id) const {
    return first_index_by_tile[detour.decodePolyIdTile(id)] + detour.decodePolyIdPoly(id);
  }
  Island& island_of(PolygonId id) { return island_by_index[index_of(id)]; }
  bool is_under_water(PolygonId id) const { return polygon(id).second->getArea() == water_area; }

  /// Of the barriers that share an area, the nearest.
  std::optional<std::size_t> barrier_at(unsigned char area, Vec3 point) const {
    std::optional<std::size_t> nearest;
    const auto gap = [&](std::size_t i) {
      return distance(barrier_bounds[i].closest_point(point), point);
    };
    for (std::size_t i = 0; i < barriers.size(); ++i) {
      if (area_of_barrier(i) == area && (!nearest || gap(i) < gap(*nearest))) nearest = i;
    }
    return nearest;
  }

  std::pair<const dtMeshTile*, const dtPoly*> polygon(PolygonId id) const {
    std::pair<const dtMeshTile*, const dtPoly*> found;
    detour.getTileAndPolyByRefUnsafe(id, &found.first, &found.second);
    return found;
  }

  std::vector<Vec3> corners_of(PolygonId id) const {
    const auto [tile, poly] = polygon(id);
    std::vector<Vec3> corners;
    for (const std::ptrdiff_t vertex : std::span(poly->verts, poly->vertCount)) {
      corners.push_back(from_recast(tile->verts + vertex * 3));
    }
    return corners;
  }

  /// Returns every polygon.
  std::vector<PolygonId> link_tiles() {
    const dtNavMeshParams params{.tileWidth = tile_width,
                                 .tileHeight = tile_width,
                                 .maxTiles = std::max(static_cast<int>(tiles.size()), 1),
                                 .maxPolys = max_tile_polygons};
    if (dtStatusFailed(detour.init(&params))) throw std::bad_alloc();
    first_index_by_tile.resize(tiles.size());
    std::vector<PolygonId> all;
    for (auto& [data, failed] : tiles) {
      cropped |= failed;
      if (data.empty()) continue;
      dtTileRef first = 0;
      if (dtStatusFailed(
              detour.addTile(data.data(), static_cast<int>(data.size()), 0, 0, &first))) {
        throw std::bad_alloc();
      }
      const int count = detour.getTileByRef(first)->header->polyCount;
      first_index_by_tile[detour.decodePolyIdTile(first)] = all.size();
      for (int i = 0; i < count; ++i) all.push_back(first + i);
    }
    island_by_index.assign(all.size(), no_island);
    return all;
  }

  void flood_island(PolygonId start) {
    const Island number = island_of(start) = static_cast<Island>(islands.size());
    IslandPolygons island{.ids = {start}, .under_water = is_under_water(start)};
    float area = 0;
    for (std::size_t i = 0; i < island.ids.size(); ++i) {
      const auto [tile, poly] = polygon(island.ids[i]);
      area += area_of_polygon(corners_of(island.ids[i]));
      island.area_so_far.push_back(area);
      island.reaches_open_air |= (poly->flags & open_air_flag) != 0;
      for (unsigned link = poly->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
        const PolygonId neighbour = tile->links[link].ref;
        if (island_of(neighbour) != no_island || is_under_water(neighbour) != island.under_water)
          continue;
        island_of(neighbour) = number;
        island.ids.push_back(neighbour);
      }
    }
    islands.push_back(std::move(island));
  }

  void remove_open_air() {
    for (const IslandPolygons& island : islands) {
      if (!island.reaches_open_air) continue;
      for (const PolygonId id : island.ids) detour.setPolyFlags(id, 0);
    }
    std::erase_if(islands, [](const IslandPolygons& island) { return island.reaches_open_air; });
  }

  void number_islands_by_area() {
    std::ranges::stable_sort(islands, std::greater{}, [](const IslandPolygons& island) {
      return std::pair(!island.under_water, island.area_so_far.back());
    });
    for (Island number = 0; number < std::ssize(islands); ++number) {
      for (const PolygonId id : islands[number].ids) island_of(id) = number;
    }
  }
};

NavMesh::NavMesh(const World& world, const BakeHints& hints) : data_(std::make_unique<Data>()) {
  data_->barriers = barriers_of(world.geometry());
  for (const Barrier& barrier : data_->barriers)
    data_->barrier_bounds.push_back(world.place(barrier.mover, barrier.offset).bounds);
  const TilePlan plan = plan_tiles(world, data_->barriers, hints);
  data_->cropped = plan.cropped;
  data_->tiles = bake_tiles(plan.tiles);
  for (const PolygonId id : data_->link_tiles()) {
    if (data_->island_of(id) == no_island) data_->flood_island(id);
  }
  // The sky of a sealed level is a solid, so whatever has nothing above it is outside.
  if (all_indoors(hints.landmarks)) data_->remove_open_air();
  data_->number_islands_by_area();
}

NavMesh::NavMesh(NavMesh&&) noexcept = default;
NavMesh::~NavMesh() = default;

bool NavMesh::all_indoors(std::span<const Vec3> landmarks) const {
  const NavQuery query(*this);
  bool any = false;
  for (const Vec3 landmark : landmarks) {
    const auto place = query.locate(landmark, landmark_across, landmark_height);
    if (!place) continue;
    if (data_->islands[island_of(*place)].reaches_open_air) return false;
    any = true;
  }
  return any;
}

int NavMesh::polygon_count() const {
  std::size_t count = 0;
  for (const IslandPolygons& island : data_->islands) count += island.ids.size();
  return static_cast<int>(count);
}

std::vector<std::vector<Vec3>> NavMesh::polygons() const {
  std::vector<std::vector<Vec3>> all;
  for (const IslandPolygons& island : data_->islands) {
    for (const PolygonId id : island.ids) all.push_back(data_->corners_of(id));
  }
  return all;
}

std::vector<PolygonId> NavMesh::polygon_ids() const {
  std::vector<PolygonId> all;
  for (const IslandPolygons& island : data_->islands)
    all.insert(all.end(), island.ids.begin(), island.ids.end());
  return all;
}

NavPolygon NavMesh::polygon(PolygonId id) const {
  const auto [tile, poly] = data_->polygon(id);
  NavPolygon found{.corners = data_->corners_of(id), .under_water = data_->is_under_water(id)};
  for (std::size_t side = 0; side < found.corners.size(); ++side) {
    const Vec3 a = found.corners[side];
    const Vec3 b = found.corners[(side + 1) % found.corners.size()];
    const std::size_t earlier = found.portals.size();
    for (unsigned next = poly->firstLink; next != DT_NULL_LINK; next = tile->links[next].next) {
      const dtLink& link = tile->links[next];
      if (link.edge != side) continue;
      // Across a tile's edge, a neighbour may share only a part of the side.
      const bool is_inner = link.side == 0xFF;
      const float middle = is_inner ? 0.5F : static_cast<float>(link.bmin + link.bmax) / 510;
      found.portals.push_back({link.ref, lerp(a, b, middle)});
    }
    if (found.portals.size() == earlier) found.borders.emplace_back(a, b);
  }
  if (is_barrier_area(poly->getArea()))
    found.barrier = data_->barrier_at(poly->getArea(), found.corners.front());
  return found;
}

std::size_t NavMesh::index_of(PolygonId id) const { return data_->index_of(id); }
std::size_t NavMesh::index_limit() const { return data_->island_by_index.size(); }
std::span<const Barrier> NavMesh::barriers() const { return data_->barriers; }
bool NavMesh::is_cropped() const { return data_->cropped; }
int NavMesh::island_count() const { return static_cast<int>(data_->islands.size()); }
Island NavMesh::island_of(const NavPoint& place) const { return data_->island_of(place.polygon); }
float NavMesh::area_of(Island island) const { return data_->islands[island].area_so_far.back(); }
const dtNavMesh& NavMesh::detour() const { return data_->detour; }

NavPoint NavMesh::sample(Island island, Random& random) const {
  const auto& [ids, area_so_far, open_air, under_water] = data_->islands[island];
  const auto found = std::ranges::lower_bound(area_so_far, random.between(0, area_so_far.back()));
  const PolygonId id = ids[found - area_so_far.begin()];
  const std::vector<Vec3> corners = data_->corners_of(id);
  const std::size_t side = 1 + random.below(corners.size() - 2);
  const Vec3 on_side = lerp(corners[side], corners[side + 1], random.between(0, 1));
  return {lerp(corners[0], on_side, std::sqrt(random.between(0, 1))), id};
}

NavMesh bake_level(const World& world, std::span<const Vec3> landmarks) {
  const Geometry& geometry = world.geometry();
  std::vector<Brush> avoided = hazards_of(geometry);
  for (const Pad& pad : geometry.pads) avoided.push_back(widened(pad.volume));
  for (const Teleporter& teleporter : geometry.teleporters)
    avoided.push_back(widened(teleporter.volume));
  return NavMesh(world, {.hazards = avoided, .landmarks = landmarks});
}

}  // namespace tallyho::nav
