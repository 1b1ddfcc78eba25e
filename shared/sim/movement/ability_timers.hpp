#pragma once

#include "shared/sim/movement/move_context.hpp"

// The one mechanism behind every ability. What each of them does is in abilities.cpp.
namespace tallyho {

void run_ability_timers(PlayerState& state, const SimSettings& settings);

/// Whether the player's class has the ability, and no timer or lack of uses holds it back.
bool is_ready(const PlayerState& state, Ability ability, const SimSettings& settings);

/// Fires at most one ability for each button, and returns those that fired.
AbilitySet fire_abilities(Mover& mover, Buttons freshly_pressed);

/// Ends a running ability early: its cooldown starts, and those that were waiting for it go free.
void cut_short(PlayerState& state, Ability ability, const SimSettings& settings);

void refill_on_landing(PlayerState& state, const SimSettings& settings);

}  // namespace tallyho
