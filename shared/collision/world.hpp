#pragma once

#include <memory>

#include "shared/collision/geometry.hpp"

namespace tallyho {

/// How far a sweep got.
struct Trace {
  float fraction = 1;          ///< of the way, from 0 to 1
  Vec3 end;                    ///< a hair short of the surface that was hit
  Vec3 normal;                 ///< of that surface
  bool started_solid = false;  ///< then `fraction` is 0 and `end` is the start

  bool hit() const { return fraction < 1; }
};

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
  bool in_sight(Vec3 from, Vec3 to) const;

  bool is_solid(const Box& hull, Vec3 position) const;

 private:
  struct Tree;

  Geometry geometry_;
  std::unique_ptr<Tree> tree_;
};

/// Whether a box, in world coordinates, reaches into a brush.
bool overlaps(const Brush& brush, const Box& box);

}  // namespace tallyho
