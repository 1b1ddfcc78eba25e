#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Adds to the player's score and their team's.
void award_score(MatchState& match, Player& player, int score);

/// Adds First Aid XP, and announces each level that it brings.
void award_xp(MatchState& match, Player& player, int xp);

/// Adds First Aid XP in silence. A new level takes effect at once.
void add_xp(const MatchState& match, Player& player, int xp);

}  // namespace tallyho::game
