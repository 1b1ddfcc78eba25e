// The default mode: each team races to carry chickens to its own coop.
#pragma once

#include "server/game/match_view.hpp"
#include "server/game/mode.hpp"

namespace tallyho::game {

std::unique_ptr<Mode> make_farm(MatchState& match);

/// None unless the match is of this mode.
std::span<const Coop> coops_in_play(const MatchView& match);

}  // namespace tallyho::game
