// Where a player sees the movers, which is where the server judges their shots to meet them.
#pragma once

#include "shared/sim/movers/movers.hpp"

namespace tallyho {

/// A player is predicted ahead of the server, and sees others behind it. A near mover is seen at
/// the player's own time, or they would walk through a door that looks shut. A far one is seen at
/// the others' time, and one in between at a time in between. Those who ride a near mover are then
/// seen shifted along with it.
class SeenMovers {
 public:
  /// Both times are in the level's ticks. The world must outlive this object's next update.
  void update(const World& world, const Movers& movers, Vec3 viewer, double own_time,
              double view_time);

  /// Every mover, in order.
  std::span<const PlacedMover> all() const { return seen_; }

  bool shifts_any() const { return !ahead_.empty(); }
  /// From where an entity's box was at the others' time, to where it is seen.
  Vec3 shift_of(const Box& box) const;

 private:
  const World* world_ = nullptr;
  std::vector<PlacedMover> seen_;
  std::vector<PlacedMover> ahead_;  ///< at the others' time: those that are seen elsewhere
};

}  // namespace tallyho
