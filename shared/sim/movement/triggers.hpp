#pragma once

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {

/// The first pad that the player is in sets the velocity, on every tick spent in it.
void touch_pads(Mover& mover);

/// Returns whether one took the player.
bool touch_teleporters(Mover& mover);

}  // namespace tallyho
