// The steps from a level's source entities to a Level.
#pragma once

#include "server/level/source.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::level {

/// Removes the entities that their author kept out of a multiplayer game: those in a TrenchBroom
/// layer that is not exported, and those flagged "not in deathmatch".
void drop_omitted_entities(Source& source);

/// Whether entities of this class block players, where their shapes do.
bool is_solid_class(std::string_view class_name);

/// Fills in the level's solids, their surfaces, its bounds, and the hurt volumes that are lava.
void add_solids(Source& source, Level& level);

/// Adds what is not solid: spawn points, pads, teleporters, hurt volumes, coops, vaults, dens and
/// animals. The level must have its solids already. An entity that cannot work gets a warning and
/// is left out.
void add_entities(Source& source, const MovementSettings& movement, Level& level);

}  // namespace tallyho::level
