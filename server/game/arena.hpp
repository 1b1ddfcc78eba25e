#pragma once

#include <memory>

#include "server/game/match_settings.hpp"
#include "server/level/level.hpp"
#include "shared/collision/world.hpp"

namespace tallyho::game {

/// A level made ready for play. It never changes, so the next one can be prepared on another
/// thread while a match runs.
struct Arena {
  /// With coops, dens and animals placed if it had none. Its geometry has moved into `world`.
  level::Level level;
  World world;
};

/// Slow: it bakes the navmesh. Problems that a match can do without become the level's warnings.
std::shared_ptr<const Arena> prepare_arena(level::Level level, const MatchSettings& settings);

/// Throws InputError when the arena has no spawn point or no walkable ground.
void require_playable(const Arena& arena);

}  // namespace tallyho::game
