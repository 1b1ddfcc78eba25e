#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

void admit(MatchState& match, Slot slot, const Newcomer& newcomer);

/// Takes back one who left, as they were: coming back is no heal, recharge or early respawn.
void readmit(MatchState& match, Slot slot, const Newcomer& newcomer, Player former);

void dismiss(MatchState& match, Player& player);

/// A change costs what a death does, so it is no way to a heal or out of a fight.
void change_side(MatchState& match, Player& player, Team team, PlayerClass player_class);

}  // namespace tallyho::game
