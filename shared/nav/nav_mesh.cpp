#include "shared/nav/nav_mesh.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <new>
#include <thread>

#include <recastnavigation/DetourNavMesh.h>

#include "shared/nav/axes.hpp"
#include "shared/nav/nav_query.hpp"
#include "shared/nav/tile_baker.hpp"

namespace tallyho::nav {
namespace {

constexpr unsigned max_bake_threads = 4;
constexpr Island no_island = -1;

/// How far from the mesh a landmark may be and still count as on it.
constexpr float landmark_across = 48;
constexpr float landmark_height = 128;

/// Each result has its own slot, so the threads' timing cannot show in the mesh.
std::vector<BakedTile> bake_tiles(const std::vector<Tile>& tiles) {
  std::vector<BakedTile> baked(tiles.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    for (std::size_t i = next++; i < tiles.size(); i = next++) baked[i] = bake_tile(tiles[i]);
  };
  std::vector<std::future<void>> workers;
  for (unsigned i = 1; i < std::min(std::thread::hardware_concurrency(), max_bake_threads); ++i) {
    workers.push_back(std::async(std::launch::async, work));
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

}  // namespace

struct IslandPolygons {
  std::vector<PolygonId> ids;
  std::vector<float> area_so_far;
  bool reaches_open_air = false;
};

struct NavMesh::Data {
  std::vector<BakedTile> tiles;  ///< the memory that `detour` reads
  dtNavMesh detour;
  std::vector<IslandPolygons> islands;
  std::vector<std::vector<Island>> island_by_tile;
  bool cropped = false;

  Island& island_of(PolygonId id) {
    return island_by_tile[detour.decodePolyIdTile(id)][detour.decodePolyIdPoly(id)];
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
    island_by_tile.resize(tiles.size());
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
      island_by_tile[detour.decodePolyIdTile(first)].assign(count, no_island);
      for (int i = 0; i < count; ++i) all.push_back(first + i);
    }
    return all;
  }

  void flood_island(PolygonId start) {
    const Island number = island_of(start) = static_cast<Island>(islands.size());
    IslandPolygons island{.ids = {start}};
    float area = 0;
    for (std::size_t i = 0; i < island.ids.size(); ++i) {
      const auto [tile, poly] = polygon(island.ids[i]);
      area += area_of_polygon(corners_of(island.ids[i]));
      island.area_so_far.push_back(area);
      island.reaches_open_air |= (poly->flags & open_air_flag) != 0;
      for (unsigned link = poly->firstLink; link != DT_NULL_LINK; link = tile->links[link].next) {
        const PolygonId neighbour = tile->links[link].ref;
        if (island_of(neighbour) != no_island) continue;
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
      return island.area_so_far.back();
    });
    for (Island number = 0; number < std::ssize(islands); ++number) {
      for (const PolygonId id : islands[number].ids) island_of(id) = number;
    }
  }
};

NavMesh::NavMesh(const Geometry& geometry, const BakeHints& hints)
    : data_(std::make_unique<Data>()) {
  const TilePlan plan = plan_tiles(geometry, hints);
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

bool NavMesh::is_cropped() const { return data_->cropped; }
int NavMesh::island_count() const { return static_cast<int>(data_->islands.size()); }
Island NavMesh::island_of(const NavPoint& place) const { return data_->island_of(place.polygon); }
float NavMesh::area_of(Island island) const { return data_->islands[island].area_so_far.back(); }
const dtNavMesh& NavMesh::detour() const { return data_->detour; }

NavPoint NavMesh::sample(Island island, Random& random) const {
  const auto& [ids, area_so_far, open_air] = data_->islands[island];
  const auto found = std::ranges::lower_bound(area_so_far, random.between(0, area_so_far.back()));
  const PolygonId id = ids[found - area_so_far.begin()];
  const std::vector<Vec3> corners = data_->corners_of(id);
  const std::size_t side = 1 + random.below(corners.size() - 2);
  const Vec3 on_side = lerp(corners[side], corners[side + 1], random.between(0, 1));
  return {lerp(corners[0], on_side, std::sqrt(random.between(0, 1))), id};
}

}  // namespace tallyho::nav
