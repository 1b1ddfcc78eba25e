// The JSON that `simulate` prints.
#pragma once

#include <string>

#include "server/game/match.hpp"

namespace tallyho::scenario {

/// The match after a tick, with that tick's events, as one line of JSON. Nobody may have left it.
std::string tick_as_json(const game::Match& match);

}  // namespace tallyho::scenario
