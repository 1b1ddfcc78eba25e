// Tries off-mesh links with the real movement step.
#pragma once

#include "shared/nav/traversal.hpp"
#include "shared/sim/movers/movers.hpp"

namespace tallyho::nav {

/// Runs a player along links, from a standstill, with the movers as at the start of the level. One
/// who touches a hazard, or a pad or teleporter that is not the link's own, has failed.
class LinkTrials {
 public:
  /// Both must outlive it.
  LinkTrials(const World& world, const SimSettings& settings);

  /// The seconds that the link takes, if it works.
  std::optional<float> time(const Link& link);

  /// Where the link's pad or teleporter leaves a player who then does nothing. Its end is ignored.
  std::optional<Vec3> landing_of(const Link& link);

  /// That all trials have run so far.
  int steps() const { return steps_; }

 private:
  struct Outcome {
    Vec3 position;
    float seconds = 0;
  };

  std::optional<Outcome> run(const Link& link, bool coasts);
  bool may_wait(const Link& link, const Movers& movers, Tick tick) const;
  bool is_harmed(const PlayerState& state) const;

  const World& world_;
  const SimSettings& settings_;
  std::vector<Brush> hazards_;
  BrushCache brush_cache_;
  std::vector<PlacedMover> placed_;
  int steps_ = 0;
};

}  // namespace tallyho::nav
