#include "shared/sim/movement/travel.hpp"

#include "shared/sim/movement/slide.hpp"

namespace tallyho {
namespace {

float level_distance_squared(Vec3 a, Vec3 b) { return length_squared(horizontal(b - a)); }

/// The same walk from a step higher, set down again; nothing when it ends on no ground.
std::optional<Slide> walk_a_step_higher(const Mover& mover, Vec3 ground) {
  const PlayerState& state = mover.state;
  // The skin lets soles that rest exactly on the floor clear a step of exactly the limit.
  const float lift = mover.movement.step_height + skin;
  const Vec3 raised = mover.sweep(state.position, state.position + up * lift).end;
  Slide walk = slide_on_ground(mover, raised, state.velocity, ground);
  const float depth = std::max(raised.z, walk.position.z) - state.position.z + ground_reach;
  // One tick's travel may end over the steep bevel of a kerb, so the foot can reach on to its top.
  for (const float share : {0.0F, 0.125F, 0.25F, 0.5F}) {
    const Vec3 reach = normalized(walk.velocity) * (share * mover.movement.step_height);
    const Vec3 above = mover.sweep(walk.position, walk.position + reach).end;
    if (const auto footing = find_footing(mover, above, depth)) {
      walk.position = footing->position;
      return walk;
    }
  }
  return std::nullopt;
}

std::optional<Vec3> free_spot_at(const Mover& mover, float distance) {
  for (const Vec3 way : {up, Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}, -up}) {
    const Vec3 spot = mover.state.position + way * distance;
    if (!mover.world.is_solid(mover.hull(), spot)) return spot;
  }
  return std::nullopt;
}

}  // namespace

std::optional<Footing> find_footing(const Mover& mover, Vec3 from, float depth) {
  Trace trace = mover.sweep(from, from - up * depth);
  if (trace.hit() && !trace.started_solid && !mover.is_walkable(trace.normal)) {
    // At the very foot of a steep slope, the slope can hide the floor.
    const Vec3 aside = mover.sweep(from, from + horizontal(trace.normal) * (2 * skin)).end;
    trace = mover.sweep(aside, aside - up * depth);
  }
  if (!mover.is_walkable(trace.normal)) return std::nullopt;
  return Footing{trace.end, trace.normal};
}

void travel_on_ground(Mover& mover, Vec3 ground) {
  PlayerState& state = mover.state;
  if (state.velocity == Vec3{}) return;
  const Vec3 from = state.position;
  Slide walk = slide_on_ground(mover, from, state.velocity, ground);
  if (walk.touched_wall) {
    const auto higher = walk_a_step_higher(mover, ground);
    if (higher && level_distance_squared(from, higher->position) >
                      level_distance_squared(from, walk.position)) {
      walk = *higher;
    }
  }
  // Feet stay on the ground down a step, and over the crest of a slope.
  const float risen = std::max(0.0F, walk.position.z - from.z);
  const auto footing =
      find_footing(mover, walk.position, risen + mover.movement.step_height + ground_reach);
  state.position = footing ? footing->position : walk.position;
  state.velocity = horizontal(walk.velocity);
  state.on_ground = footing.has_value();
}

bool travel_in_air(Mover& mover) {
  PlayerState& state = mover.state;
  // Half of gravity before the move and half after puts every tick on the true parabola, whatever
  // the tick rate.
  const float gravity = is_running(state, Ability::fly) ? 0 : mover.movement.gravity;
  const Vec3 half_pull = up * (gravity * mover.settings.tick_seconds() / 2);
  const Slide flight = slide_in_air(mover, state.position, state.velocity - half_pull);
  state.position = flight.position;
  state.velocity = flight.velocity - half_pull;
  if (!flight.touched_ground) return false;

  if (const auto footing = find_footing(mover, flight.position, ground_reach)) {
    state.position = footing->position;
    state.velocity = horizontal(clipped(state.velocity, footing->normal));
    state.on_ground = true;
  }
  return true;
}

void leave_solids(Mover& mover, Vec3 last_position) {
  const Box hull = mover.hull();
  if (!mover.world.is_solid(hull, mover.state.position)) return;
  if (!mover.world.is_solid(hull, last_position)) {
    mover.state.position = free_spot_at(mover, skin).value_or(last_position);
    return;
  }
  for (const float distance : {skin, 0.25F, 1.0F, 4.0F, 16.0F}) {
    if (const auto spot = free_spot_at(mover, distance)) {
      mover.state.position = *spot;
      return;
    }
  }
}

}  // namespace tallyho
