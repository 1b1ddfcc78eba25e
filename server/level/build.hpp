// The steps from a level's source entities to a Level, in the order in which they are taken. An
// entity that cannot work gets a warning and is left out.
#pragma once

#include "server/level/placer.hpp"
#include "server/level/source.hpp"

namespace tallyho::level {

/// Removes the entities that are not there as a team game begins: those in a TrenchBroom layer
/// that is not exported, those meant for other kinds of game, and those that are yet to appear.
void drop_omitted_entities(Source& source);

/// Gives each entity the role of its class, and counts those that have none as ignored.
void assign_roles(Source& source, Level& level);

/// Keeps a copy of each entity but the world and its lights, while they still have their shapes.
void keep_entities(Source& source, Level& level);

/// A trigger or a button whose chain ends in something that acts on the player who touched it.
struct RelayedEffect {
  const SourceEntity* effect = nullptr;
  std::vector<Brush> volumes;
  int interval_ms = 0;
};

/// Adds the actuators, the movers and their surfaces. One that can never move becomes a solid.
std::vector<RelayedEffect> add_movers(Source& source, Level& level);

/// Adds the solids, the mesh, their surfaces, the liquids, the ladders and the bounds.
void add_solids(Source& source, Level& level);

/// Adds pads, teleporters, hurt volumes, coops and vaults.
void add_volumes(Source& source, const Placer& placer, std::span<const RelayedEffect> effects,
                 Level& level);

/// Adds spawn points, flags, dens and animals.
void add_markers(Source& source, const Placer& placer, Level& level);

}  // namespace tallyho::level
