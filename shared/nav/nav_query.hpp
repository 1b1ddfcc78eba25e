// Finds points and paths on the navmesh.
#pragma once

#include <optional>

#include "shared/nav/nav_mesh.hpp"

namespace tallyho::nav {

/// A way across the navmesh. Reusing one reuses its memory.
struct Path {
  std::vector<PolygonId> corridor;
  /// The next few turns, without the start. The goal is the last, once it is that near.
  std::vector<Vec3> corners;

  void clear() {
    corridor.clear();
    corners.clear();
  }
};

enum class PathResult {
  complete,
  partial  ///< the path ends as near to the goal as the search came
};

/// Whether the ground under deep water counts.
enum class Water { avoided, allowed };

/// Questions about a NavMesh, which must outlive it. It holds scratch memory, so it serves one
/// thread.
class NavQuery {
 public:
  explicit NavQuery(const NavMesh& mesh, Water water = Water::avoided);
  ~NavQuery();

  const NavMesh& mesh() const { return mesh_; }

  /// From now on, paths lead round the barriers that these close. `movers` has every one, in order.
  void close_barriers(std::span<const PlacedMover> movers);

  /// The nearest place, if one lies within `across` units horizontally and `height` vertically.
  /// It may be beyond a wall.
  std::optional<NavPoint> locate(Vec3 position, float across, float height) const;

  /// The nearest place on one polygon.
  NavPoint on_surface(PolygonId polygon, Vec3 position) const;

  /// Any spot of the island; a larger polygon is the likelier.
  NavPoint random_place(Island island, Random& random) const;

  /// Takes a short step, sliding along the mesh's edge. The height of `to` is ignored.
  NavPoint slide(const NavPoint& from, Vec3 to) const;

  /// Goes straight until `to` or the mesh's edge. The height of `to` is ignored.
  NavPoint cast(const NavPoint& from, Vec3 to) const;

  bool reaches_directly(const NavPoint& from, const NavPoint& to) const;

  /// Searches, which costs far more than any other query.
  [[nodiscard]] PathResult find_path(const NavPoint& from, const NavPoint& to, Path& path);

  /// Brings a path up to date after its ends have moved, with no search. False, with the path left
  /// as it was, when either has strayed from it.
  [[nodiscard]] bool follow(const NavPoint& from, const NavPoint& to, Path& path) const;

  /// The length of the shortest walk through a corridor.
  float length_along(std::span<const PolygonId> corridor, Vec3 from, Vec3 to) const;

 private:
  struct Scratch;

  bool crosses_barrier(std::span<const PolygonId> corridor) const;
  void find_corners(Vec3 from, Vec3 to, Path& path) const;

  const NavMesh& mesh_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace tallyho::nav
