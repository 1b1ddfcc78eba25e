// The hash by which a server knows that a client has predicted its own state, and need not be sent
// it.
#pragma once

#include "shared/sim/movement/player_state.hpp"

namespace tallyho::protocol {

using StateHash = std::uint32_t;

/// Of every bit of every field, and the same on every platform. A client gains nothing by finding a
/// collision, as it would only go uncorrected.
StateHash hash_of(const PlayerState& state);

}  // namespace tallyho::protocol
