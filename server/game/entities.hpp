#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Fills `entities` with everything in the world, as others see it.
void list_entities(MatchState& match);

}  // namespace tallyho::game
