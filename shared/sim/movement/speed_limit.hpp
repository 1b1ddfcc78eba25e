#pragma once

#include "shared/sim/movement/step.hpp"

namespace tallyho {

/// Cuts horizontal speed back to `speed_cap`, keeping its direction and the vertical speed.
void limit_speed(PlayerState& state, const SimSettings& settings);

/// Holds each axis within the most that is ever allowed.
void limit_axes(PlayerState& state, const SimSettings& settings);

}  // namespace tallyho
