#include "server/game/arena.hpp"

#include "shared/nav/nav_graph.hpp"
#include "shared/util/error.hpp"

namespace tallyho::game {
namespace {

/// Spots where play happens.
std::vector<Vec3> landmarks_of(const level::Level& level) {
  std::vector<Vec3> landmarks;
  landmarks.reserve(level.spawns.size());
  for (const level::Spawn& spawn : level.spawns) landmarks.push_back(spawn.position);
  for (const auto* markers : level.animal_markers()) {
    for (const level::Marker& marker : *markers) landmarks.push_back(marker.position);
  }
  return landmarks;
}

nav::NavMesh bake_nav_mesh(level::Level& level, const World& world, const SimSettings& sim) {
  const std::vector<Vec3> landmarks = landmarks_of(level);
  nav::NavMesh mesh = sim.version >= 2
                          ? nav::bake_level(world, landmarks)
                          : nav::NavMesh(world, {hazards_of(world.geometry()), landmarks, true});
  if (mesh.is_cropped()) {
    level.warnings.push_back(located(level.file, 0,
                                     "the level is too large to bake whole, so the navmesh covers "
                                     "only the ground nearest to where play happens"));
  }
  return mesh;
}

}  // namespace

Arena::Arena(level::Level source, const SimSettings& settings)
    : sim(settings),
      level(std::move(source)),
      world(std::move(level.geometry)),
      as_read(level),
      nav_mesh(bake_nav_mesh(level, world, sim)),
      shape(world.solids()) {
  for (const Mover& mover : world.geometry().movers)
    mover_shapes.emplace_back(SolidList(mover.solids));
  has_harmful_liquids = std::ranges::any_of(world.geometry().liquids, [](const Liquid& liquid) {
    return liquid.medium != Medium::water;
  });
}

Arena::~Arena() = default;

const nav::NavGraph& Arena::nav_graph() const {
  std::call_once(graph_baked_, [this] {
    graph_ = std::make_unique<const nav::NavGraph>(world, nav_mesh, sim, landmarks_of(as_read));
  });
  return *graph_;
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
