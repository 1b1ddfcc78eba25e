// Bakes a level's navmesh, and places on it what the level's author left out.
#pragma once

#include "server/game/arena.hpp"

namespace tallyho::game {

/// How far the box of a placed coop reaches below its floor.
constexpr float placed_coop_depth = 8;

/// Spots where play happens.
std::vector<Vec3> landmarks_of(const level::Level& level);

/// The navmesh of the world. Warns when it had to be cropped.
nav::NavMesh bake_nav_mesh(level::Level& level, const World& world, const SimSettings& sim);

/// Drops the animals and dens that are off the navmesh, then adds whatever the level lacks of
/// spawn points, coops, dens and animals, where players can get to them and back. Each thing
/// dropped, added spawn points, and a level with no walkable ground become the level's warnings.
void place_entities(Arena& arena);

}  // namespace tallyho::game
