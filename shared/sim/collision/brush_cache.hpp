// A cache of the solids near a player.
#pragma once

#include <array>
#include <limits>

#include "shared/sim/collision/world_view.hpp"

namespace tallyho {

/// The solids that stop movement about one place, gathered once for the many short queries of a few
/// steps. Every answer is a WorldView's own, to the bit: a query that leaves the region just takes
/// longer.
class BrushCache {
 public:
  /// The world must outlive it. It gathers `spare` units more on each side than it is asked to.
  explicit BrushCache(const World& world, float spare = 0) : world_(world), spare_(spare) {}

  /// Moves to take in `region`, unless it does already.
  void cover(const Box& region);

  void prefetch() const;

  /// Those that its queries meet, which are none until its owner places them.
  std::vector<PlacedMover>& movers() { return movers_; }
  const std::vector<PlacedMover>& movers() const { return movers_; }

  const World& world() const { return world_; }
  const Geometry& geometry() const { return world_.geometry(); }
  /// For other queries. They count toward the effort, but do not stop at its limit.
  WorldView view() const { return view(movers_); }
  WorldView view(std::span<const PlacedMover> movers) const {
    return WorldView(world_, movers, &effort_);
  }

  Trace sweep(const Box& hull, Vec3 from, Vec3 to) const;
  bool is_solid(const Box& hull, Vec3 position) const;
  Medium liquid_at(Vec3 point) const;

  /// As the free function.
  bool reaches(const Brush& volume, const Box& hull, Vec3 from, Vec3 to) const;

  // A client bounds what a server's level can cost it. Once the effort is over the limit, every
  // query says at once that all is solid, and the results are of no use.

  /// Starts a new count.
  void limit_effort(Effort limit);
  /// For work on the level that is no query.
  void add_effort(Effort more) const { effort_ += more; }
  Effort effort() const { return effort_; }
  bool is_over_limit() const { return effort_ > effort_limit_; }

 private:
  /// With no initialisers, as a cache may be made for a single step.
  struct Entry {
    std::array<float, 3> min;
    std::array<float, 3> max;
    SolidId id;

    bool overlaps(const Box& box) const {
      return box.overlaps({{min[0], min[1], min[2]}, {max[0], max[1], max[2]}});
    }
  };

  /// The solids that a query within `box` must consider, if all of them were gathered.
  std::optional<std::span<const Entry>> entries_for(const Box& box) const {
    if (!count_ || !region_.encloses(box)) return std::nullopt;
    return std::span(entries_).first(*count_);
  }

  const World& world_;
  float spare_;
  mutable Effort effort_ = 0;
  Effort effort_limit_ = std::numeric_limits<Effort>::max();
  Box region_;
  std::optional<std::size_t> count_;
  std::vector<PlacedMover> movers_;
  std::array<Entry, 128> entries_;
};

}  // namespace tallyho
