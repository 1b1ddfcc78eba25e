// Places on a level's navmesh what its author left out. Other modes borrow the result: the coops
// make fair bases, and the dens serve any foxes that they spawn.
#pragma once

#include "server/game/arena.hpp"

namespace tallyho::game {

/// How far the box of a placed coop reaches below its floor.
constexpr float placed_coop_depth = 8;

/// Drops the animals and dens that are off the navmesh, then adds whatever the level lacks of
/// spawn points, coops, dens and animals, where players can get to them and back. Each thing
/// dropped, added spawn points, and a level with no walkable ground become the level's warnings.
void lay_out(Arena& arena);

}  // namespace tallyho::game
