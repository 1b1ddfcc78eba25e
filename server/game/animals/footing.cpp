#include "server/game/animals/footing.hpp"

namespace tallyho::game {
namespace {

/// Unlike a point, it cannot slip down the seam between two brushes.
constexpr Box paw{{-1, -1, 0}, {1, 1, 1}};

/// A little more than a step.
constexpr Vec3 knee{0, 0, 24};

/// The navmesh keeps about half of this clear of walls.
constexpr float max_sidestep = 48;
constexpr float max_mesh_error = 32;

}  // namespace

std::optional<nav::Place> find_footing(const World& world, const nav::NavQuery& query,
                                       Vec3 position) {
  if (!Box{}.grown(world_extent).contains(position)) return std::nullopt;
  // Starting at the knee forgives a marker that is sunk into the floor.
  const Trace fall = world.sweep(paw, position + knee, {position.x, position.y, -world_extent});
  if (fall.started_solid || !fall.hit()) return std::nullopt;
  const auto place = query.locate(fall.end, max_sidestep, max_mesh_error);
  if (!place || !nothing_between(world, fall.end, place->position)) return std::nullopt;
  return place;
}

Vec3 ground_at(const World& world, const nav::Place& place) {
  const Trace trace = world.sweep(paw, place.position + knee, place.position - knee);
  if (trace.started_solid || !trace.hit()) return place.position;
  return {place.position.x, place.position.y, trace.end.z};
}

bool nothing_between(const World& world, Vec3 soles, Vec3 other_soles) {
  return world.in_sight(soles + knee, other_soles + knee);
}

}  // namespace tallyho::game
