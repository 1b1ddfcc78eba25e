// A cache of the solids near a player.
#pragma once

#include <array>
#include <limits>

#include "shared/sim/collision/world.hpp"

namespace tallyho {

/// The solids about one place, gathered once for the many short queries of a few steps. Every
/// answer is the World's own, to the bit: a query that leaves the region just takes longer.
class BrushCache {
 public:
  /// The world must outlive it. It gathers `spare` units more on each side than it is asked to.
  explicit BrushCache(const World& world, float spare = 0) : world_(world), spare_(spare) {}

  /// Moves to take in `region`, unless it does already.
  void cover(const Box& region);

  void prefetch() const;

  const Geometry& geometry() const { return world_.geometry(); }

  Trace sweep(const Box& hull, Vec3 from, Vec3 to) const;
  bool is_solid(const Box& hull, Vec3 position) const;

  /// As the free function, for a trigger's volume.
  bool overlaps(const Brush& volume, const Box& box) const;

  // A client bounds what a server's level can cost it. Once the effort is over the limit, every
  // query says at once that all is solid, and the results are of no use.

  /// Starts a new count.
  void limit_effort(Effort limit);
  /// For work on the level that is no query.
  void add_effort(Effort more) const { effort_ += more; }
  Effort effort() const { return effort_; }
  bool is_over_limit() const { return effort_ > effort_limit_; }

 private:
  /// The brushes that a query within `box` must consider, if all of them were gathered.
  std::optional<std::span<const Brush* const>> brushes_for(const Box& box) const;

  const World& world_;
  float spare_;
  mutable Effort effort_ = 0;
  Effort effort_limit_ = std::numeric_limits<Effort>::max();
  Box region_;
  std::optional<std::size_t> count_;
  std::array<const Brush*, 128> brushes_;
};

}  // namespace tallyho
