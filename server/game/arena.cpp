#include "server/game/arena.hpp"

#include "server/game/placement.hpp"
#include "shared/nav/nav_graph.hpp"
#include "shared/util/error.hpp"

namespace tallyho::game {

Arena::Arena(level::Level source, const SimSettings& settings)
    : sim(settings),
      level(std::move(source)),
      world(std::move(level.geometry)),
      as_read(level),
      nav_mesh(bake_nav_mesh(level, world, sim)),
      shape(world.solids()) {
  for (const Mover& mover : world.geometry().movers)
    mover_shapes.emplace_back(SolidList(mover.solids));
  place_entities(*this);
}

Arena::~Arena() = default;

const nav::NavGraph& Arena::nav_graph() const {
  std::call_once(graph_baked_, [this] {
    graph_ = std::make_unique<const nav::NavGraph>(world, nav_mesh, sim, landmarks_of(as_read));
  });
  return *graph_;
}

std::shared_ptr<const Arena> prepare_arena(level::Level level, const MatchSettings& settings) {
  return std::make_shared<const Arena>(std::move(level), settings.sim);
}

void require_playable(const Arena& arena) {
  if (arena.nav_mesh.polygon_count() == 0) {
    throw InputError(arena.level.file, 0, "the level has no walkable ground");
  }
  if (arena.level.spawns.empty()) {
    throw InputError(arena.level.file, 0, "the level has no spawn point");
  }
}

}  // namespace tallyho::game
