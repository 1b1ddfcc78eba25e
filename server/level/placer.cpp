#include "server/level/placer.hpp"

#include "shared/sim/movement/step.hpp"

namespace tallyho::level {
namespace {

Geometry solids_at_start(const Geometry& geometry) {
  Geometry start{.solids = geometry.solids, .mesh = geometry.mesh};
  for (const Mover& mover : geometry.movers) {
    for (const Brush& solid : mover.solids)
      start.solids.push_back(moved(solid, mover.path.front().offset));
  }
  return start;
}

}  // namespace

Placer::Placer(const Source& source, const MovementSettings& movement, const Geometry& geometry)
    : source_(source),
      gravity_(movement.gravity),
      hull_(hull_of({}, {.movement = movement})),
      world_(solids_at_start(geometry)) {}

std::optional<Vec3> Placer::room_to_stand(const SourceEntity& entity, float height) const {
  constexpr int lift_steps = 12;
  const Vec3 marked = source_.origin(entity) - up * height;
  source_.require_in_world(to_double(marked), entity.line);
  for (int step = 0; step <= lift_steps; ++step) {
    const Vec3 lifted = marked + up * (floor_reach * static_cast<float>(step) / lift_steps);
    if (world_.is_solid(hull_, lifted)) continue;
    const Trace drop = world_.sweep(hull_, lifted, marked - up * floor_reach);
    return drop.hit() ? drop.end : lifted;
  }
  return std::nullopt;
}

Vec3 Placer::floor_under(const SourceEntity& entity, float reach) const {
  const Vec3 at = source_.origin(entity);
  const Trace drop = world_.ray(at + up, at - up * reach);
  return drop.hit() && !drop.started_solid ? drop.end : at;
}

}  // namespace tallyho::level
