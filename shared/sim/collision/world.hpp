// Collision queries against a level.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "shared/sim/collision/geometry.hpp"

namespace tallyho {

/// A sweep stops this far short of a surface: several times what a float rounds away at the edge
/// of the world, so that rounding never carries a hull into a solid.
constexpr float skin = 1.0F / 32;

/// How far a sweep got.
struct Trace {
  float fraction = 1;          ///< of the way, from 0 to 1
  Vec3 end;                    ///< a `skin` short of the surface that was hit
  Vec3 normal;                 ///< of that surface
  bool started_solid = false;  ///< then `fraction` is 0 and `end` is the start

  bool hit() const { return fraction < 1; }
};

/// A count of the tests that queries have made: one for each box and each plane.
using Effort = std::uint64_t;

class BrushTree;
class Sweep;

/// A level's geometry, indexed for queries. It never changes, so threads may share it.
///
/// A `hull` is a box relative to the position that it is placed at. A hull that only touches a
/// solid is not in it.
class World {
 public:
  explicit World(Geometry geometry);
  ~World();

  const Geometry& geometry() const { return geometry_; }

  Trace sweep(const Box& hull, Vec3 from, Vec3 to) const;
  Trace ray(Vec3 from, Vec3 to) const { return sweep({}, from, to); }

  /// Whether no solid lies between two points. Cheaper than `ray`: it stops at the first.
  bool in_sight(Vec3 from, Vec3 to) const { return obstacle(from, to) == nullptr; }

  /// Any solid that lies between two points, or null. `suspect`, one of this world's, is tried
  /// before the search.
  const Brush* obstacle(Vec3 from, Vec3 to, const Brush* suspect = nullptr) const;

  bool is_solid(const Box& hull, Vec3 position) const;

  // For BrushCache, which keeps count of the effort.

  /// Offers `sweep` every solid that could matter to it.
  void offer_solids(Sweep& sweep) const;
  bool is_solid(const Box& hull, Vec3 position, Effort& effort) const;

  /// Writes the solids in and about `region` to `found`, in no useful order, and returns how many
  /// there are; nothing when they do not all fit.
  std::optional<std::size_t> gather(const Box& region, std::span<const Brush*> found,
                                    Effort& effort) const;

 private:
  Geometry geometry_;
  std::unique_ptr<BrushTree> tree_;
};

/// Of testing one brush: the six sides of its bounds, and its planes.
inline Effort effort_of(const Brush& brush) { return 6 + brush.planes.size(); }

/// Whether a box, in world coordinates, reaches into a brush.
bool overlaps(const Brush& brush, const Box& box);

}  // namespace tallyho
