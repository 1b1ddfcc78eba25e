// Finds routes through the navigation graph.
#pragma once

#include <limits>

#include "shared/nav/nav_graph.hpp"
#include "shared/nav/nav_query.hpp"

namespace tallyho::nav {

/// The edges from one place to another, in order. Reusing one reuses its memory.
struct Route {
  std::vector<EdgeId> edges;
  bool complete = false;  ///< if not, it ends as near to the goal as the search came
};

/// What one search must allow for.
struct RouteRules {
  /// Every mover, in order. With none, all are as at the start of the level.
  std::span<const PlacedMover> movers;
  /// Taken only when any other way is far longer.
  std::span<const EdgeId> avoided;
  /// Barriers that are not to be passed while they are closed.
  std::span<const std::size_t> locked;
  float max_cost = std::numeric_limits<float>::max();
};

/// A* over a NavGraph, which must outlive it. It holds scratch memory, so it serves one thread.
class Router {
 public:
  explicit Router(const NavGraph& graph) : graph_(graph), query_(graph.mesh(), Water::allowed) {}

  const NavGraph& graph() const { return graph_; }
  const NavQuery& query() const { return query_; }

  void find_route(const NavPoint& from, const NavPoint& to, const RouteRules& rules, Route& route);

  /// The units of running that the best route is worth, if there is one.
  std::optional<float> route_length(const NavPoint& from, const NavPoint& to);

  /// The barrier that the edge leads into, if that is closed.
  std::optional<std::size_t> closed_barrier(const Edge& edge,
                                            std::span<const PlacedMover> movers) const;

 private:
  struct Label {
    std::uint32_t search = 0;  ///< the rest counts only in this one
    float cost = 0;
    EdgeId previous = 0;
  };
  struct Open {
    float estimate = 0;
    float cost = 0;
    EdgeId edge = 0;

    friend auto operator<=>(const Open&, const Open&) = default;
  };

  /// Nothing when the edge cannot be taken.
  std::optional<float> penalty_of(EdgeId id, const RouteRules& rules) const;
  void offer(EdgeId edge, EdgeId previous, float cost, float estimate);

  const NavGraph& graph_;
  NavQuery query_;
  std::uint32_t search_ = 0;
  std::vector<Label> labels_;  ///< by edge, and then one for the goal
  std::vector<Open> open_;     ///< a heap
  Route route_;
};

}  // namespace tallyho::nav
