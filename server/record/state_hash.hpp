#pragma once

#include <cstdint>

#include "server/game/match.hpp"

namespace tallyho::record {

/// Of every bit of the players, and of the scores, the phase and all that is in the world.
std::uint32_t state_hash(const game::Match& match);

}  // namespace tallyho::record
