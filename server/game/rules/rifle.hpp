#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Judges a shot against where its targets stood on the shooter's screen.
void fire_rifle(MatchState& match, const Action& action);

}  // namespace tallyho::game
