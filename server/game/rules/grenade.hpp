#pragma once

#include "server/game/match_state.hpp"

namespace tallyho::game {

void throw_grenade(MatchState& match, const Action& action);

/// Sets off the grenades whose fuse has burnt down.
void explode_grenades(MatchState& match);

}  // namespace tallyho::game
