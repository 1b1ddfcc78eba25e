// Where to draw the movers in a frame, and those who ride them.
#pragma once

#include "client-stub/library/client_world.hpp"

namespace tallyho::c_api {

/// The movers as the player sees them, plus what is left of the server's corrections. Those are
/// eased just as SmoothPose eases the player's, so a rider stays on a lift that another has
/// started.
class ShownMovers {
 public:
  /// After the frame's snapshots, and before its ticks.
  void correct(const client::ClientWorld& world);
  /// After its ticks. The player is shown `behind` ticks behind its newest input.
  void show(const client::ClientWorld& world, Seconds elapsed, double behind, int tick_rate);

  /// Every mover, in order.
  std::span<const PlacedMover> all() const { return shown_; }
  Vec3 velocity_of(MoverId id) const { return velocities_[id]; }

  /// From where an entity's box was at the others' time, to where it is shown.
  Vec3 shift_of(const Box& box);

 private:
  SeenMovers seen_;
  double view_time_ = 0;
  SeenMovers at_newest_;  ///< input, as the last frame had them
  std::vector<Vec3> errors_;
  std::vector<Vec3> velocities_;
  std::vector<PlacedMover> shown_;
  int shifts_left_ = 0;

  SeenMovers scratch_;  ///< kept only for its memory
};

}  // namespace tallyho::c_api
