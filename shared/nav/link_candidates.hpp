// Suggests off-mesh links, from a level's shape and from what it holds. None has been tried.
#pragma once

#include "shared/nav/link.hpp"
#include "shared/nav/nav_query.hpp"
#include "shared/sim/collision/world_view.hpp"

namespace tallyho::nav {

/// What candidates are sought in.
struct LinkSite {
  const World& world;
  WorldView at_rest;  ///< with the movers, as a bridge is ground too
  const NavQuery& query;
  Box hull;  ///< of a standing player

  /// A place near the point where the hull can stand, with its true height.
  std::optional<NavPoint> stand_near(Vec3 point, float across, float height) const;
};

/// From each side of each pad and teleporter. They have no end yet.
std::vector<Link> trigger_candidates(const LinkSite& site);

/// Up each ladder, and between the stops of each mover that one can stand on.
std::vector<Link> ladder_and_ride_candidates(const LinkSite& site);

/// From each ledge of the navmesh to the ground below it and to the ledges that it faces, and back;
/// the shortest first. They have no kind yet.
std::vector<Link> ledge_candidates(const LinkSite& site, std::span<const Vec3> landmarks);

}  // namespace tallyho::nav
