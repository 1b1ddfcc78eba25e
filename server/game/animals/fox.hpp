#pragma once

#include "server/game/animals/animal_state.hpp"

// The fox's state machine:
//
//   wander -> hunt -> carry -> wander       any -> held -> wander
//              `----> wander
namespace tallyho::game {

/// Leaves the present state, which releases a claim and drops a chicken.
void return_to_wander(Herd& herd, Fox& fox);
void become_held(Herd& herd, Fox& fox);

void step_fox(Herd& herd, Fox& fox, Events& events);

/// Finds paths for the foxes that wait for one, in turn, as far as the tick's budget goes.
void search_paths(Herd& herd);

}  // namespace tallyho::game
