#pragma once

#include "server/level/load.hpp"
#include "server/level/source.hpp"

namespace tallyho::level {

/// Adds what is not solid: spawn points, pads, teleporters, hurt volumes, coops, vaults, dens and
/// animals. The level must have its solids already. An entity that cannot work gets a warning and
/// is left out.
void add_entities(Source& source, const Physics& physics, Level& level);

}  // namespace tallyho::level
