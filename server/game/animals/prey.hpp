#pragma once

#include "server/game/animals/animal_state.hpp"

namespace tallyho::game {

/// The nearest chicken that the fox may hunt, or no_entity.
EntityId choose_prey(Herd& herd, const Fox& fox);

/// Keeps the fox from choosing its present prey again for a while.
void pass_over_prey(Herd& herd, Fox& fox);

}  // namespace tallyho::game
