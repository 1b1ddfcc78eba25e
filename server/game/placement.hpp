// Bakes a level's navmesh, and places on it what the level's author left out.
#pragma once

#include "server/level/level.hpp"
#include "shared/nav/nav_mesh.hpp"
#include "shared/sim/collision/world.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::game {

/// The navmesh of the world, clear of the level's hurt volumes. Warns when it had to be cropped.
nav::NavMesh bake_nav_mesh(level::Level& level, const World& world);

/// Drops the animals and dens that are off the navmesh, then adds whatever the level lacks of
/// spawn points, coops, dens and animals, on ground that connects. Each thing dropped, added spawn
/// points, and a level with no walkable ground become the level's warnings. Added spawn points have
/// room for the hull in `sim`.
void place_entities(level::Level& level, const World& world, const nav::NavMesh& nav_mesh,
                    const SimSettings& sim = {});

}  // namespace tallyho::game
