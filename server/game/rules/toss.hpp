#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Throws a health pack, which always starts on the thrower's side of any wall.
void toss_pack(MatchState& match, const Action& action);

}  // namespace tallyho::game
