#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Takes one step for each command, and notes in `actions` what those steps set off.
void move_players(MatchState& match, std::span<const Command> commands);

/// Notes where players and foxes are, for the rules that look for them now or in the past.
void record_hitboxes(MatchState& match);

/// Marks a break in a player's path, which neither a rewind nor a client's interpolation crosses.
void break_trail(MatchState& match, Player& player);

}  // namespace tallyho::game
