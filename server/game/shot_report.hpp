// How the server judged a shot, for whoever asks later why it missed.
#pragma once

#include <optional>

#include "shared/sim/match/entity.hpp"

namespace tallyho::game {

struct ShotReport {
  /// A player or a fox, where the rewind put it.
  struct Target {
    EntityId id = no_entity;
    Box box;
    float missed_by = 0;  ///< from the line of fire, in units; 0 when that runs through it
    bool hit = false;
  };

  Slot slot = 0;
  Vec3 eye;
  Aim aim;
  int rewind = 0;  ///< as it was applied, in `rewind_steps_per_tick`
  Vec3 impact;
  /// The one that was hit, or else the one at the least angle from the aim, if there is any.
  std::optional<Target> nearest;
};

}  // namespace tallyho::game
