#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Ends the warm-up once someone is on a team, and play at its time or score limit.
void advance_phase(MatchState& match);

/// Starts a new match with the same players. Only their XP carries over.
void restart(MatchState& match, std::shared_ptr<const Arena> arena);

}  // namespace tallyho::game
