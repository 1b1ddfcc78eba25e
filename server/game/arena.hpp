// A level with its collision, navmesh and physics shape built.
#pragma once

#include <deque>
#include <memory>
#include <mutex>

#include "server/game/animals/animals.hpp"
#include "server/game/match_settings.hpp"
#include "server/game/physics/level_shape.hpp"
#include "server/level/level.hpp"
#include "shared/nav/nav_mesh.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::nav {
class NavGraph;
}

namespace tallyho::game {

/// A level made ready for play. It never changes, so the next one can be prepared on another
/// thread while a match runs.
struct Arena {
  Arena(level::Level source, const SimSettings& settings);
  ~Arena();

  SimSettings sim;  ///< that it was made for
  /// With whatever has been placed in it. Its geometry has moved into `world`.
  level::Level level;
  World world;
  /// `level` before anything was placed. With the geometry, it makes this same arena again.
  level::Level as_read;
  nav::NavMesh nav_mesh;
  LevelShape shape;  ///< what rigid bodies collide with
  std::deque<LevelShape> mover_shapes;
  bool has_harmful_liquids = false;
  std::array<Vec3, 2> bases{};  ///< by Team: a spot on the ground for each to defend

  AnimalWorld animal_world() const { return {level, world, nav_mesh}; }

  /// The navmesh with its off-mesh links. Many matches need none, so the first call bakes them, and
  /// is slow.
  const nav::NavGraph& nav_graph() const;

 private:
  mutable std::once_flag graph_baked_;
  mutable std::unique_ptr<const nav::NavGraph> graph_;
};

/// Slow: it bakes the navmesh, and has the modes place what they need. Problems that a match can do
/// without become the level's warnings.
std::shared_ptr<const Arena> prepare_arena(level::Level level, const MatchSettings& settings);

/// How many of its entities are items, for a mode that has them.
std::size_t count_items(const Arena& arena);

/// Throws InputError when the arena has no spawn point or no walkable ground.
void require_playable(const Arena& arena);

}  // namespace tallyho::game
