#pragma once

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {

/// Whether the state has the short hull. A player who is still going down has not, and one who is
/// about to stand has already claimed the headroom.
constexpr bool is_crouched(Duck duck) {
  return duck == Duck::ducked || duck == Duck::duck_jump || duck == Duck::duck_jump_land;
}

Box hull_for(Duck duck, const MovementSettings& movement);

/// Makes at most one transition.
void update_duck(Mover& mover);

}  // namespace tallyho
