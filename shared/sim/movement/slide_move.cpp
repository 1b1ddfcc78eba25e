#include "shared/sim/movement/slide_move.hpp"

#include <array>
#include <span>

namespace tallyho {
namespace {

/// A tick's travel ends where it is after this many surfaces.
constexpr std::size_t max_bumps = 8;

/// And after this many stairs.
constexpr std::size_t max_stairs = 32;

/// A surface whose normal rises less than this is upright.
constexpr float least_lean = 0.01F;

/// In units a second: what rounding may leave of a velocity into a plane that it was clipped to.
constexpr float clip_tolerance = 0.01F;

/// The planes that a slide has run into, each of which forbids any velocity into it.
class Obstacles {
 public:
  /// Adds a plane, and returns the velocity nearest to `velocity` that all of them allow: along
  /// the new plane, or along its crease with another, or none.
  Vec3 deflect(Vec3 velocity, Vec3 normal) {
    const auto earlier = std::span(normals_).first(count_);
    normals_[count_++] = normal;
    const auto allowed = [earlier](Vec3 candidate) {
      return std::ranges::all_of(
          earlier, [candidate](Vec3 other) { return dot(candidate, other) >= -clip_tolerance; });
    };
    const Vec3 glancing = clipped(velocity, normal);
    if (allowed(glancing)) return glancing;
    for (const Vec3 other : earlier) {
      if (dot(glancing, other) >= -clip_tolerance) continue;
      const Vec3 crease = normalized(cross(normal, other));
      const Vec3 funnelled = crease * dot(velocity, crease);
      if (allowed(funnelled)) return funnelled;
    }
    return {};
  }

 private:
  std::array<Vec3, max_bumps> normals_;
  std::size_t count_ = 0;
};

/// The level velocity, tilted to follow the ground.
Vec3 over_ground(Vec3 velocity, Vec3 ground) {
  return {velocity.x, velocity.y, -dot(velocity, ground) / ground.z};
}

/// The upright wall that stops a walker on `ground` just where the surface with `normal` does.
Vec3 as_upright_wall(Vec3 normal, Vec3 ground) {
  return normalized(horizontal(normal - ground * (normal.z / ground.z)));
}

/// The top of the wall that a player at `position` has run into, if it is a stair: no more than a
/// step above the ground before it.
std::optional<Footing> top_of_stair(const MoveContext& move, Vec3 position, Vec3 wall) {
  if (move.is_walkable(wall)) return std::nullopt;
  const Vec3 inward = normalized(horizontal(-wall)) * (4 * skin);
  const Trace floor = move.sweep(position, position - up * move.movement.step_height);
  if (inward == Vec3{} || !move.is_walkable(floor.normal)) return std::nullopt;
  const Vec3 raised = move.sweep(position, floor.end + up * (move.movement.step_height + skin)).end;
  const Trace over = move.sweep(raised, raised + inward);
  if (over.hit()) return std::nullopt;
  const auto top = find_footing(move, over.end, raised.z - position.z + skin);
  return top && !top->in_crevice && top->position.z > position.z ? top : std::nullopt;
}

/// Turns a slide that has run into a surface: a walker follows new ground, and all else deflects.
void meet_surface(const MoveContext& move, Vec3 normal, Slide& slide, std::optional<Vec3>& ground,
                  Obstacles& obstacles) {
  const bool walkable = move.is_walkable(normal);
  (walkable ? slide.touched_ground : slide.touched_wall) = true;
  slide.touched_slope = slide.touched_slope || (!walkable && normal.z > least_lean);
  if (ground && walkable) {
    ground = normal;
  } else {
    slide.velocity =
        obstacles.deflect(slide.velocity, ground ? as_upright_wall(normal, *ground) : normal);
  }
}

enum class Stairs { stop, are_mounted };

Slide slide(const MoveContext& move, Vec3 from, Vec3 velocity, std::optional<Vec3> ground,
            Stairs stairs) {
  Slide result{from, velocity};
  std::size_t stairs_left = stairs == Stairs::are_mounted ? max_stairs : 0;
  Obstacles obstacles;
  float seconds = move.settings.tick_seconds();
  Vec3 clearance;
  for (std::size_t bumps = 0; bumps < max_bumps && result.velocity != Vec3{};) {
    const Vec3 heading = ground ? over_ground(result.velocity, *ground) : result.velocity;
    const Trace trace =
        move.sweep(result.position, result.position + (heading * seconds + clearance));
    if (trace.started_solid) return {result.position, {}};
    result.position = trace.end;
    if (!trace.hit()) break;

    // Meeting a surface while heading along it means that rounding has worn the gap thin. No
    // change of velocity would get past that, so aim a little off the surface.
    if (dot(heading, trace.normal) * seconds > -skin / 2) clearance += trace.normal * (skin / 2);
    seconds *= 1 - trace.fraction;

    const auto top =
        stairs_left > 0 ? top_of_stair(move, result.position, trace.normal) : std::nullopt;
    if (!top) {
      ++bumps;
      meet_surface(move, trace.normal, result, ground, obstacles);
      continue;
    }
    --stairs_left;
    result.position = top->position;
    if (ground) ground = top->normal;
  }
  return result;
}

float level_distance_squared(Vec3 a, Vec3 b) { return length_squared(horizontal(b - a)); }

/// The same walk from a step higher, set down again; nothing when it ends on no ground.
std::optional<Slide> walk_a_step_higher(const MoveContext& move, Vec3 ground) {
  const PlayerState& state = move.state;
  // The skin lets soles that rest exactly on the floor clear a step of exactly the limit.
  const float lift = move.movement.step_height + skin;
  const Vec3 raised = move.sweep(state.position, state.position + up * lift).end;
  Slide walk = slide_on_ground(move, raised, state.velocity, ground);
  const float depth = std::max(raised.z, walk.position.z) - state.position.z + ground_reach;
  // One tick's travel may end over the steep bevel of a kerb, so the foot can reach on to its top.
  for (const float share : {0.0F, 0.125F, 0.25F, 0.5F}) {
    const Vec3 reach = normalized(walk.velocity) * (share * move.movement.step_height);
    const Vec3 above = move.sweep(walk.position, walk.position + reach).end;
    if (const auto footing = find_footing(move, above, depth)) {
      walk.position = footing->position;
      return walk;
    }
  }
  return std::nullopt;
}

/// Where a player who has come down on a steep slope rests, if another surface stops the slide.
std::optional<Footing> footing_in_crevice(const MoveContext& move, const Trace& slope) {
  constexpr float reach = 2 * ground_reach;
  const auto slide_along = [&](Vec3 from, Vec3 way) {
    return move.sweep(from, from + normalized(way) * reach + slope.normal * (skin / 2));
  };
  const Trace other = slide_along(slope.end, clipped(-up, slope.normal));
  if (!other.hit() || other.started_solid || move.is_walkable(other.normal) ||
      dot(clipped(-up, other.normal), slope.normal) > -least_lean) {
    return std::nullopt;
  }
  const Vec3 crease = normalized(cross(slope.normal, other.normal));
  const Vec3 normal = normalized(up - crease * crease.z);
  if (move.is_walkable(normal)) return Footing{other.end, normal, slope.mover, true};
  // A crease that is too steep itself may end in a pit.
  const Trace third = slide_along(other.end + other.normal * (skin / 2), crease * -crease.z);
  const bool is_pit = third.hit() && !third.started_solid && !move.is_walkable(third.normal) &&
                      dot(third.normal, crease * crease.z) > least_lean;
  return is_pit ? std::optional(Footing{other.end, up, slope.mover, true}) : std::nullopt;
}

std::optional<Vec3> free_spot_at(const MoveContext& move, float distance) {
  for (const Vec3 way : {up, Vec3{1, 0, 0}, Vec3{-1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, -1, 0}, -up}) {
    const Vec3 spot = move.state.position + way * distance;
    if (!move.world.is_solid(move.hull(), spot)) return spot;
  }
  return std::nullopt;
}

}  // namespace

Slide slide_in_air(const MoveContext& move, Vec3 from, Vec3 velocity) {
  return slide(move, from, velocity, std::nullopt,
               move.has_version_2() ? Stairs::are_mounted : Stairs::stop);
}

Slide slide_on_ground(const MoveContext& move, Vec3 from, Vec3 velocity, Vec3 ground) {
  return slide(move, from, velocity, ground, Stairs::stop);
}

std::optional<Footing> find_footing(const MoveContext& move, Vec3 from, float depth) {
  const Trace below = move.sweep(from, from - up * depth);
  if (move.is_walkable(below.normal)) return Footing{below.end, below.normal, below.mover};
  if (!below.hit() || below.started_solid) return std::nullopt;
  // At the very foot of a steep slope, the slope can hide the floor.
  const Vec3 aside = move.sweep(from, from + horizontal(below.normal) * (2 * skin)).end;
  const Trace floor = move.sweep(aside, aside - up * depth);
  if (move.is_walkable(floor.normal)) return Footing{floor.end, floor.normal, floor.mover};
  if (!move.has_version_2() || below.normal.z <= least_lean) return std::nullopt;
  return footing_in_crevice(move, below);
}

void travel_on_ground(MoveContext& move, Vec3 ground) {
  PlayerState& state = move.state;
  if (state.velocity == Vec3{}) return;
  const Vec3 from = state.position;
  Slide walk = slide_on_ground(move, from, state.velocity, ground);
  if (walk.touched_wall) {
    const auto higher = walk_a_step_higher(move, ground);
    if (higher && level_distance_squared(from, higher->position) >
                      level_distance_squared(from, walk.position)) {
      walk = *higher;
    }
    // One tick's travel can take in several stairs.
    if (move.has_version_2() && walk.touched_wall && walk.position.z > from.z + skin) {
      const Slide stairs = slide(move, from, state.velocity, ground, Stairs::are_mounted);
      if (length_squared(stairs.velocity) > length_squared(walk.velocity) + 1) walk = stairs;
    }
  }
  // Feet stay on the ground down a step, and over the crest of a slope.
  const float risen = std::max(0.0F, walk.position.z - from.z);
  const auto footing =
      find_footing(move, walk.position, risen + move.movement.step_height + ground_reach);
  state.position = footing ? footing->position : walk.position;
  state.velocity = horizontal(walk.velocity);
  state.on_ground = footing.has_value();
}

bool travel_in_air(MoveContext& move) {
  PlayerState& state = move.state;
  // Half of gravity before the move and half after puts every tick on the true parabola, whatever
  // the tick rate.
  const float gravity = is_running(state, Ability::fly) ? 0 : move.movement.gravity;
  const Vec3 half_pull = up * (gravity * move.settings.tick_seconds() / 2);
  const Slide flight = slide_in_air(move, state.position, state.velocity - half_pull);
  const bool may_be_wedged = move.has_version_2() && flight.touched_slope && state.velocity.z <= 0;
  state.position = flight.position;
  state.velocity = flight.velocity - half_pull;
  if (!flight.touched_ground && !may_be_wedged) return false;

  const auto footing = find_footing(move, flight.position, ground_reach);
  if (footing && (flight.touched_ground || footing->in_crevice)) {
    state.position = footing->position;
    state.velocity = horizontal(clipped(state.velocity, footing->normal));
    state.on_ground = true;
  }
  return flight.touched_ground || state.on_ground;
}

void leave_solids(MoveContext& move, Vec3 last_position) {
  const Box hull = move.hull();
  if (!move.world.is_solid(hull, move.state.position)) return;
  if (!move.world.is_solid(hull, last_position)) {
    move.state.position = free_spot_at(move, skin).value_or(last_position);
    return;
  }
  for (const float distance : {skin, 0.25F, 1.0F, 4.0F, 16.0F}) {
    if (const auto spot = free_spot_at(move, distance)) {
      move.state.position = *spot;
      return;
    }
  }
}

}  // namespace tallyho
