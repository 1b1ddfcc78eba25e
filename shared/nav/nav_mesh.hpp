// The navmesh, baked from a level's solids.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "shared/sim/collision/world.hpp"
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
/// It is all dry, or all under water.
using Island = int;

/// A door or a lift at one end of its travel, where it may stand in a walker's way.
struct Barrier {
  MoverId mover = 0;
  bool at_rest = true;  ///< and not at the far end
  Vec3 offset;
  Vec3 other_offset;  ///< at the other end

  bool is_closed(Vec3 mover_offset) const {
    return distance(mover_offset, offset) <= distance(mover_offset, other_offset);
  }
};

/// One convex polygon of the navmesh.
struct NavPolygon {
  struct Portal {
    PolygonId to = 0;
    Vec3 middle;
  };

  std::vector<Vec3> corners;
  std::vector<Portal> portals;
  std::vector<std::pair<Vec3, Vec3>> borders;  ///< the sides that lead nowhere
  bool under_water = false;
  std::optional<std::size_t> barrier;  ///< an index into NavMesh::barriers
};

/// What a level knows beyond its geometry.
struct BakeHints {
  /// Volumes to stay out of.
  std::span<const Brush> hazards;
  /// Spots where play happens. A level too large to bake whole is baked round them, and when they
  /// all lie indoors the outside of the roof is left out.
  std::span<const Vec3> landmarks;
  /// As simulation 1 did, crop a large level instead of baking its far parts less finely.
  bool fine_only = false;
};

/// The median of the solids' centres: the town, not the plain that it stands on. It stands in for
/// landmarks when there are none.
Vec3 busiest_point(const Geometry& geometry);

/// Where a standing player can walk without jumping, with every mover out of the way. It never
/// changes, so threads may share it, each with a NavQuery of its own.
class NavMesh {
 public:
  /// Slow, and uses a few threads. The same input always gives the same mesh.
  explicit NavMesh(const World& world, const BakeHints& hints = {});
  NavMesh(NavMesh&&) noexcept;
  ~NavMesh();

  int polygon_count() const;

  /// Each convex polygon's corners, for drawing.
  std::vector<std::vector<Vec3>> polygons() const;

  /// Island by island.
  std::vector<PolygonId> polygon_ids() const;
  NavPolygon polygon(PolygonId id) const;
  /// Numbers the polygons densely, from 0 to below `index_limit`.
  std::size_t index_of(PolygonId id) const;
  std::size_t index_limit() const;

  std::span<const Barrier> barriers() const;

  /// Whether ground was left out to bound the time and memory of the bake.
  bool is_cropped() const;

  /// Islands count from 0: the dry ones first, and of those the largest.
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

/// The navmesh that players and animals share. It leads round hazards, pads and teleporters.
NavMesh bake_level(const World& world, std::span<const Vec3> landmarks);

}  // namespace tallyho::nav
