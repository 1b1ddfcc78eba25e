#pragma once

#include "shared/match/roster.hpp"

namespace tallyho::game {

struct Player {
  Standing standing;
  /// Only a step may change this without counting an intervention, or the client mispredicts.
  PlayerState state;
  Interventions interventions;
  int health = 0;
};

}  // namespace tallyho::game
