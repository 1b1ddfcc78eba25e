#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Sinks old packs into the ground, and then is done with them.
void age_packs(MatchState& match);

/// Gives each pack to the nearest player who can use it, and credits its thrower.
void pick_up_packs(MatchState& match);

}  // namespace tallyho::game
