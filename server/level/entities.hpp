#pragma once

#include "server/level/source.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::level {

/// Adds what is not solid: spawn points, pads, teleporters, hurt volumes, coops, vaults, dens and
/// animals. The level must have its solids already. An entity that cannot work gets a warning and
/// is left out.
void add_entities(Source& source, const MovementSettings& movement, Level& level);

}  // namespace tallyho::level
