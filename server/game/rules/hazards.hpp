#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Whether a box is in a hurt volume, or has left the world.
bool is_in_hazard(const MatchState& match, const Box& box);

/// Kills a player who is in one.
void suffer_hazards(MatchState& match, Player& player);

/// Is done with packs and grenades that have left the world.
void lose_fallen_bodies(MatchState& match);

}  // namespace tallyho::game
