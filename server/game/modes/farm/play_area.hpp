// The part of a level where a match takes place.
#pragma once

#include <map>

#include "server/game/arena.hpp"
#include "shared/nav/router.hpp"

namespace tallyho::game {

/// The ground where most players start, and all that they can get to from there and back again. In
/// simulation 1, which knew no off-mesh links, it is one island.
class PlayArea {
 public:
  /// The arena must outlive it, and have walkable ground.
  explicit PlayArea(const Arena& arena);

  /// For animals, which stay out of water.
  const nav::NavQuery& query() const { return query_; }

  /// The one with the most room for the most spawn points; with none, the largest.
  nav::Island main_island() const { return island_; }

  bool contains(const nav::NavPoint& place) const;
  /// Whether a player can get here from the place, if perhaps not back.
  bool is_reached_from(const nav::NavPoint& place) const;

  /// How far it is from one place to the other, in units of running.
  float travel(const nav::NavPoint& from, const nav::NavPoint& to);

  // These two are not for simulation 1.

  /// How far it is to the place from the spawn points, on average.
  float remoteness(const nav::NavPoint& place);
  /// Dry places along the middle half of the best way from one to the other.
  std::vector<nav::NavPoint> places_midway(const nav::NavPoint& from, const nav::NavPoint& to);

 private:
  void choose_island(std::span<const nav::NavPoint> spawns);
  void follow_links(std::vector<nav::NavPoint> spawns);

  const nav::NavMesh& mesh_;
  nav::NavQuery query_;
  nav::Path path_;
  std::optional<nav::Router> router_;
  nav::Island island_ = 0;
  std::vector<nav::NavPoint> spawns_;  ///< a few of those that lead here
  std::map<std::array<float, 3>, float> remoteness_;
  // By node.
  std::vector<bool> reached_;
  std::vector<bool> leads_here_;
};

}  // namespace tallyho::game
