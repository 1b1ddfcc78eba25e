// Collision queries against a level.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "shared/sim/collision/solid_list.hpp"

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
  MoverId mover = no_mover;    ///< that was hit

  bool hit() const { return fraction < 1; }
};

/// A count of the tests that queries have made: one for each box and each plane.
using Effort = std::uint64_t;

class BrushTree;
class Sweep;

/// A mover, where it is at some moment.
struct PlacedMover {
  MoverId id = 0;
  Vec3 offset;
  Box bounds;  ///< of its solids, there
};

/// A level's geometry, indexed for queries. It never changes, so threads may share it. Its queries
/// meet only what never moves: WorldView adds the movers.
///
/// A `hull` is a box relative to the position that it is placed at. A hull that only touches a
/// solid is not in it.
class World {
 public:
  explicit World(Geometry geometry);
  ~World();

  const Geometry& geometry() const { return geometry_; }
  const SolidList& solids() const { return solids_; }

  Trace sweep(const Box& hull, Vec3 from, Vec3 to, Contents mask = stops_movement) const;
  Trace ray(Vec3 from, Vec3 to, Contents mask = stops_movement) const {
    return sweep({}, from, to, mask);
  }

  /// Whether no solid lies between two points. Cheaper than `ray`: it stops at the first.
  bool in_sight(Vec3 from, Vec3 to, Contents mask = stops_sight) const {
    return obstacle(from, to, no_solid, mask) == no_solid;
  }

  /// Any solid that lies between two points, or no_solid. `suspect` is tried before the search.
  SolidId obstacle(Vec3 from, Vec3 to, SolidId suspect = no_solid,
                   Contents mask = stops_sight) const;

  bool is_solid(const Box& hull, Vec3 position, Contents mask = stops_movement) const;

  /// The liquid at a point, or air. Where several overlap, the most harmful.
  Medium liquid_at(Vec3 point) const;

  PlacedMover place(MoverId id, Vec3 offset) const {
    return {id, offset, mover_bounds_[id].moved(offset)};
  }
  /// By mover: around everywhere that it can be.
  std::span<const Box> mover_ranges() const { return mover_ranges_; }

  // For BrushCache and WorldView, which keep count of the effort.

  /// Offers `sweep` every solid that could matter to it.
  void offer_solids(Sweep& sweep) const;
  void offer_solids(const PlacedMover& mover, Sweep& sweep) const;
  bool is_solid(const Box& hull, Vec3 position, Contents mask, Effort& effort) const;
  bool is_solid(const PlacedMover& mover, const Box& hull, Vec3 position, Contents mask,
                Effort& effort) const;
  Medium liquid_at(Vec3 point, Effort& effort) const;

  /// The broadphase over `solids`.
  const BrushTree& tree() const { return *tree_; }

 private:
  Geometry geometry_;
  Prisms prisms_;
  SolidList solids_;
  std::unique_ptr<BrushTree> tree_;
  std::vector<Brush> liquid_volumes_;
  std::unique_ptr<BrushTree> liquid_tree_;
  // By mover.
  std::vector<BrushTree> mover_trees_;
  std::vector<Box> mover_bounds_;
  std::vector<Box> mover_ranges_;
};

/// Of testing one Brush or ConvexSolid: the six sides of its bounds, and its planes.
Effort effort_of(const auto& solid) { return 6 + solid.planes.size(); }

/// Whether a box, in world coordinates, reaches into a brush.
bool overlaps(const Brush& brush, const Box& box);

/// Whether a hull reaches into a volume at `to`, or has passed right through it since `from`.
bool reaches(const Brush& volume, const Box& hull, Vec3 from, Vec3 to);

/// The volumes that harm whoever is in them: hurt volumes that do not heal, slime and lava.
std::vector<Brush> hazards_of(const Geometry& geometry);

/// Around some brushes, of which there must be one.
Box bounds_of(std::span<const Brush> brushes);

}  // namespace tallyho
