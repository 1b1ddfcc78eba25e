#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

/// Starts a new life at a spawn point. A spectator, or a player whose respawn is not yet due,
/// watches from there instead.
void spawn(MatchState& match, Player& player, Intervention cause);

/// Spawns those who have been down for long enough.
void respawn_players(MatchState& match);

/// Moves a player to a spot, as Match::place has it.
void place_player(MatchState& match, Player& player, Vec3 position, Vec3 velocity, int health);

}  // namespace tallyho::game
