#include "server/game/play_area.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "server/game/animals/motion.hpp"

namespace tallyho::game {
namespace {

/// Each costs two floods of the graph.
constexpr int max_origins = 8;

}  // namespace

PlayArea::PlayArea(const Arena& arena) : mesh_(arena.nav_mesh), query_(mesh_) {
  assert(mesh_.island_count() > 0);
  std::vector<nav::NavPoint> spawns;
  for (const level::Spawn& spawn : arena.level.spawns) {
    if (const auto place = find_footing(arena.world, query_, spawn.position))
      spawns.push_back(*place);
  }
  choose_island(spawns);
  if (arena.sim.version < 2) return;
  router_.emplace(arena.nav_graph());
  follow_links(std::move(spawns));
}

void PlayArea::choose_island(std::span<const nav::NavPoint> spawns) {
  std::vector<float> merit(mesh_.island_count());
  for (const nav::NavPoint& spawn : spawns)
    merit[mesh_.island_of(spawn)] += mesh_.area_of(mesh_.island_of(spawn));
  island_ = static_cast<nav::Island>(std::ranges::max_element(merit) - merit.begin());
}

/// A door that never opens can split an island, so it tries each part that has a spawn point.
void PlayArea::follow_links(std::vector<nav::NavPoint> spawns) {
  using Direction = nav::NavGraph::Direction;
  Random random(1);
  if (spawns.empty()) spawns.push_back(query_.random_place(island_, random));
  std::vector<nav::NavPoint> origins = spawns;
  std::erase_if(origins, [&](const auto& place) { return mesh_.island_of(place) != island_; });
  std::ptrdiff_t most = 0;
  for (int tries = 0; tries < max_origins && !origins.empty(); ++tries) {
    const std::vector<bool> from = router_->graph().reachable(Direction::from, origins.front());
    const std::vector<bool> to = router_->graph().reachable(Direction::to, origins.front());
    const auto is_joined = [&](const nav::NavPoint& place) {
      return from[mesh_.index_of(place.polygon)] && to[mesh_.index_of(place.polygon)];
    };
    if (const auto count = std::ranges::count_if(spawns, is_joined); count > most) {
      most = count;
      reached_ = from;
      leads_here_ = to;
    }
    std::erase_if(origins, is_joined);
  }
}

bool PlayArea::contains(const nav::NavPoint& place) const {
  return is_reached_from(place) && (!router_ || reached_[mesh_.index_of(place.polygon)]);
}

bool PlayArea::is_reached_from(const nav::NavPoint& place) const {
  return router_ ? leads_here_[mesh_.index_of(place.polygon)] : mesh_.island_of(place) == island_;
}

float PlayArea::travel(const nav::NavPoint& from, const nav::NavPoint& to) {
  if (router_) return router_->route_length(from, to).value_or(world_extent);
  // Exact for a path's first corners, and as the crow flies from there.
  if (query_.find_path(from, to, path_) != nav::PathResult::complete) path_.corners.clear();
  path_.corners.push_back(to.position);
  float total = 0;
  Vec3 at = from.position;
  for (const Vec3 corner : path_.corners) total += distance(std::exchange(at, corner), corner);
  return total;
}

std::vector<nav::NavPoint> PlayArea::places_between(const nav::NavPoint& from,
                                                    const nav::NavPoint& to) {
  std::vector<nav::NavPoint> places;
  if (!router_) return places;
  nav::Route route;
  router_->find_route(from, to, {}, route);
  for (const nav::EdgeId id : route.edges) {
    const nav::Edge& edge = router_->graph().edges()[id];
    if (const auto dry = query_.locate(edge.end, 16, 32)) places.push_back(*dry);
  }
  return places;
}

}  // namespace tallyho::game
