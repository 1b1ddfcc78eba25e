// The navmesh, baked from a level's solids.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "shared/sim/collision/geometry.hpp"
#include "shared/sim/math/random.hpp"

class dtNavMesh;

namespace tallyho::nav {

using PolygonId = std::uint32_t;

/// A point on the navmesh.
struct NavPoint {
  Vec3 position;
  PolygonId polygon = 0;
};

/// Ground that connects: one can walk from any place on an island to any other, and to no more.
using Island = int;

/// What a level knows beyond its geometry.
struct BakeHints {
  /// Volumes to stay out of.
  std::span<const Brush> hazards;
  /// Spots where play happens. A level too large to bake whole is baked round them, and when they
  /// all lie indoors the outside of the roof is left out.
  std::span<const Vec3> landmarks;
};

/// The median of the solids' centres: the town, not the plain that it stands on. It stands in for
/// landmarks when there are none.
Vec3 busiest_point(const Geometry& geometry);

/// Where a standing player can walk without jumping. It never changes, so threads may share it,
/// each with a NavQuery of its own.
class NavMesh {
 public:
  /// Slow, and uses a few threads. The same input always gives the same mesh.
  explicit NavMesh(const Geometry& geometry, const BakeHints& hints = {});
  NavMesh(NavMesh&&) noexcept;
  ~NavMesh();

  int polygon_count() const;

  /// Each convex polygon's corners, for drawing.
  std::vector<std::vector<Vec3>> polygons() const;

  /// Whether ground was left out to bound the time and memory of the bake.
  bool is_cropped() const;

  /// Islands count from 0, the largest first.
  int island_count() const;
  Island island_of(const NavPoint& place) const;
  float area_of(Island island) const;
  bool connected(const NavPoint& a, const NavPoint& b) const {
    return island_of(a) == island_of(b);
  }

 private:
  friend class NavQuery;
  struct Data;

  const dtNavMesh& detour() const;
  bool all_indoors(std::span<const Vec3> landmarks) const;
  /// Its height is rough.
  NavPoint sample(Island island, Random& random) const;

  std::unique_ptr<Data> data_;
};

}  // namespace tallyho::nav
