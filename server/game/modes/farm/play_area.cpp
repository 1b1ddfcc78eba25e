#include "server/game/modes/farm/play_area.hpp"

#include <algorithm>
#include <cassert>
#include <utility>

#include "server/game/animals/motion.hpp"

namespace tallyho::game {
namespace {

/// Each costs two floods of the graph.
constexpr int max_origins = 8;
constexpr std::size_t max_sampled_spawns = 12;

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
  std::erase_if(spawns, [this](const nav::NavPoint& spawn) { return !is_reached_from(spawn); });
  const std::size_t stride = 1 + spawns.size() / max_sampled_spawns;
  for (std::size_t i = 0; i < spawns.size(); i += stride) spawns_.push_back(spawns[i]);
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

float PlayArea::remoteness(const nav::NavPoint& place) {
  assert(router_);
  const auto [x, y, z] = place.position;
  const auto [entry, is_new] = remoteness_.try_emplace({x, y, z}, 0);
  if (is_new) {
    for (const nav::NavPoint& spawn : spawns_)
      entry->second += travel(spawn, place) / static_cast<float>(spawns_.size());
  }
  return entry->second;
}

std::vector<nav::NavPoint> PlayArea::places_midway(const nav::NavPoint& from,
                                                   const nav::NavPoint& to) {
  assert(router_);
  nav::Route route;
  router_->find_route(from, to, {}, route);
  const float whole = travel(from, to);
  std::vector<nav::NavPoint> places;
  for (const nav::EdgeId id : route.edges) {
    const auto place = query_.locate(router_->graph().edges()[id].end, 16, 32);
    if (place && std::abs(travel(from, *place) - whole / 2) < whole / 4) places.push_back(*place);
  }
  return places;
}

}  // namespace tallyho::game
