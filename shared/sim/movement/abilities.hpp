#pragma once

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {

/// If the ability's own condition holds, gives it its effect and returns true. Otherwise it changes
/// nothing. Timers are not its concern.
bool try_ability(Mover& mover, Ability ability);

}  // namespace tallyho
