#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Puts down what the player holds, or else picks up the animal within reach.
void use_hands(MatchState& match, const Action& action);

/// Moves held animals along with their holders.
void carry_animals(MatchState& match);

/// Scores each chicken that is held inside its holder's own coop.
void deliver_chickens(MatchState& match);

}  // namespace tallyho::game
