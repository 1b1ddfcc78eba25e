#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Raises the nearest downed teammate within the medic's reach.
void revive_teammate(MatchState& match, const Action& action);

}  // namespace tallyho::game
