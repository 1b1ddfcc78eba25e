#include "shared/nav/router.hpp"

#include <algorithm>
#include <utility>

namespace tallyho::nav {
namespace {

/// A search that needs more gives a partial route.
constexpr int max_expansions = 16384;
constexpr EdgeId no_edge = 0xFFFFFFFF;

// In units of running.
constexpr float avoided_cost = 3000;
constexpr float waiting_cost = 100;
constexpr float switch_cost = 1000;

/// At least this far from any teleporter's exit to the goal.
float distance_from_exits(const Geometry& geometry, Vec3 goal) {
  float least = std::numeric_limits<float>::max();
  for (const Teleporter& teleporter : geometry.teleporters)
    least = std::min(least, distance(teleporter.destination, goal));
  return least;
}

}  // namespace

std::optional<std::size_t> Router::closed_barrier(const Edge& edge,
                                                  std::span<const PlacedMover> movers) const {
  const std::optional<std::size_t> index = graph_.nodes()[edge.to_node].barrier;
  if (!index || index == graph_.nodes()[edge.from_node].barrier) return std::nullopt;
  const Barrier& barrier = graph_.mesh().barriers()[*index];
  const bool is_closed =
      movers.empty() ? barrier.at_rest : barrier.is_closed(movers[barrier.mover].offset);
  return is_closed ? index : std::nullopt;
}

std::optional<float> Router::penalty_of(EdgeId id, const RouteRules& rules) const {
  const float penalty = avoided_cost * static_cast<float>(std::ranges::count(rules.avoided, id));
  const auto barrier = closed_barrier(graph_.edges()[id], rules.movers);
  if (!barrier) return penalty;
  if (std::ranges::count(rules.locked, *barrier) > 0) return std::nullopt;
  const Opening& opening = graph_.openings()[*barrier];
  if (opening.by_itself) return penalty + waiting_cost;
  return opening.switches.empty() ? std::nullopt : std::optional(penalty + switch_cost);
}

void Router::offer(EdgeId edge, EdgeId previous, float cost, float estimate) {
  Label& label = labels_[edge];
  if (label.search == search_ && label.cost <= cost) return;
  label = {search_, cost, previous};
  open_.push_back({estimate, cost, edge});
  std::ranges::push_heap(open_, std::greater{});
}

// It labels edges and not polygons, so that the cost of a way does not depend on where the search
// began, and a bot that searches again keeps to its route.
void Router::find_route(const NavPoint& from, const NavPoint& to, const RouteRules& rules,
                        Route& route) {
  const std::span<const Edge> edges = graph_.edges();
  const auto goal = static_cast<EdgeId>(edges.size());
  const std::size_t goal_node = graph_.mesh().index_of(to.polygon);
  const float from_exits = distance_from_exits(graph_.world().geometry(), to.position);
  labels_.resize(edges.size() + 1);
  open_.clear();
  ++search_;

  const auto expand = [&](EdgeId arrival, std::size_t index, Vec3 at, float cost) {
    const Node& node = graph_.nodes()[index];
    const auto cost_at = [&](Vec3 point) {
      return cost + distance(at, point) * node.cost_per_unit;
    };
    if (index == goal_node) offer(goal, arrival, cost_at(to.position), cost_at(to.position));
    for (const EdgeId id : node.edges) {
      const std::optional<float> penalty = penalty_of(id, rules);
      if (!penalty) continue;
      const float total = cost_at(edges[id].start) + edges[id].cost + *penalty;
      offer(id, arrival, total, total + std::min(distance(edges[id].end, to.position), from_exits));
    }
  };
  expand(no_edge, graph_.mesh().index_of(from.polygon), from.position, 0);

  EdgeId last = no_edge;
  float nearest = distance(from.position, to.position);
  route.complete = false;
  for (int count = 0; count < max_expansions && !open_.empty() && !route.complete;) {
    std::ranges::pop_heap(open_, std::greater{});
    const auto [estimate, cost, id] = open_.back();
    open_.pop_back();
    if (estimate > rules.max_cost) break;
    if (cost > labels_[id].cost) continue;
    route.complete = id == goal;
    if (route.complete) {
      last = labels_[id].previous;
      continue;
    }
    if (const float gap = distance(edges[id].end, to.position); gap < nearest) {
      nearest = gap;
      last = id;
    }
    expand(id, edges[id].to_node, edges[id].end, cost);
    ++count;
  }
  route.edges.clear();
  for (; last != no_edge; last = labels_[last].previous) route.edges.push_back(last);
  std::ranges::reverse(route.edges);
}

std::optional<float> Router::route_length(const NavPoint& from, const NavPoint& to) {
  if (query_.reaches_directly(from, to) && graph_.mesh().barriers().empty())
    return distance(from.position, to.position);
  find_route(from, to, {}, route_);
  if (!route_.complete) return std::nullopt;
  float total = 0;
  Vec3 at = from.position;
  std::vector<PolygonId> corridor{from.polygon};
  for (const EdgeId id : route_.edges) {
    const Edge& edge = graph_.edges()[id];
    total += edge.cost + penalty_of(id, {}).value_or(0);
    if (edge.link != no_link) {
      total += query_.length_along(corridor, std::exchange(at, edge.end), edge.start);
      corridor.clear();
    }
    corridor.push_back(edge.to);
  }
  return total + query_.length_along(corridor, at, to.position);
}

}  // namespace tallyho::nav
