#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Kills a player who is in a hurt volume, or has left the world.
void suffer_hazards(MatchState& match, Player& player);

/// Is done with packs and grenades that have left the world.
void lose_fallen_bodies(MatchState& match);

}  // namespace tallyho::game
