#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/slide_move.hpp"

namespace tallyho {
namespace {

/// A swimmer who is this near to a bank climbs out, and clears it by as much.
constexpr float bank_reach = 8;

constexpr float ladder_reach = 1;
/// The share of the move axes that must point at a ladder to take hold of it.
constexpr float least_grip = 0.3F;
/// Looking down further than this turns climbing into descending.
constexpr Angle descending_pitch = quarter_turn / 2;

float waist_height(const MoveContext& move) { return move.hull().max.z / 2; }

Vec3 wish_if_free(const MoveContext& move, Angle pitch = 0) {
  return is_ready(move.state, Ability::walk, move.settings) ? wish_of(move.input, pitch) : Vec3{};
}

/// With no gravity.
void glide(MoveContext& move) {
  limit_axes(move.state, move.settings);
  const Slide slide = slide_in_air(move, move.state.position, move.state.velocity);
  move.state.position = slide.position;
  move.state.velocity = slide.velocity;
  move.state.on_ground = false;
}

/// How far above the soles lies the top of a bank that the swimmer is pressing against.
std::optional<float> height_of_bank(const MoveContext& move) {
  const Vec3 position = move.state.position;
  const Vec3 ahead = normalized(wish_if_free(move)) * bank_reach;
  if (ahead == Vec3{} || is_submerged(move)) return std::nullopt;
  const Trace wall = move.sweep(position, position + ahead);
  if (!wall.hit() || move.is_walkable(wall.normal)) return std::nullopt;
  const float lift = waist_height(move) + move.movement.water_exit_height + 1;
  const Vec3 raised = move.sweep(position, position + up * lift).end;
  const Vec3 over = move.sweep(raised, raised + ahead * 2).end;
  const auto top = find_footing(move, over, raised.z - position.z);
  if (!top || top->position.z < position.z + 1) return std::nullopt;
  return top->position.z - position.z;
}

/// The level direction to a ladder within reach. From inside one, it is the way that one faces.
std::optional<Vec3> way_to_ladder(const MoveContext& move) {
  constexpr Vec3 reach{ladder_reach, ladder_reach, 0};
  const Vec3 position = move.state.position;
  const Box arms{move.hull().min - reach, move.hull().max + reach};
  move.world.add_effort(move.world.geometry().ladders.size());
  for (const Brush& ladder : move.world.geometry().ladders) {
    if (!ladder.bounds.overlaps(arms.moved(position)) ||
        !move.world.reaches(ladder, arms, position, position)) {
      continue;
    }
    Vec3 way = horizontal(ladder.bounds.closest_point(position) - position);
    // From off a corner it is to the wider face, so that nobody takes hold as they walk past.
    const Vec3 size = ladder.bounds.max - ladder.bounds.min;
    if (way.x != 0 && way.y != 0) way[size.x < size.y ? 1 : 0] = 0;
    return way != Vec3{} ? normalized(way) : direction_of(move.state.yaw);
  }
  return std::nullopt;
}

/// From -1, for straight down, to 1.
float climb_of(const MoveContext& move, Vec3 to_ladder) {
  if (move.input.holds(Button::crouch) && !move.state.on_ground) return -1;
  const float toward = dot(wish_if_free(move), to_ladder);
  return move.state.pitch > descending_pitch ? -toward : toward;
}

bool holds_ladder(const MoveContext& move) {
  const PlayerState& state = move.state;
  // A jump, a pad or a blast carries the player off it.
  if (state.life != Life::alive || state.velocity.z > move.movement.ladder_speed ||
      state.knockback_ticks > 0) {
    return false;
  }
  const std::optional<Vec3> way = way_to_ladder(move);
  if (!way) return false;
  const bool grips = dot(wish_if_free(move), *way) > least_grip;
  return state.on_ground ? grips && climb_of(move, *way) > 0
                         : grips || state.medium == Medium::ladder;
}

}  // namespace

Medium find_medium(const MoveContext& move) {
  if (!move.has_version_2() || is_running(move.state, Ability::vault)) return Medium::air;
  if (!move.world.geometry().ladders.empty() && holds_ladder(move)) return Medium::ladder;
  if (move.world.geometry().liquids.empty()) return Medium::air;
  const Medium at_waist = move.world.liquid_at(move.state.position + up * waist_height(move));
  const bool climbs_out = at_waist == Medium::air && is_liquid(move.state.medium) &&
                          move.state.velocity.z > 0 && height_of_bank(move);
  return climbs_out ? move.state.medium : at_waist;
}

bool is_submerged(const MoveContext& move) {
  return is_liquid(move.state.medium) &&
         move.world.liquid_at(eye_of(move.state, move.settings)) != Medium::air;
}

void swim(MoveContext& move) {
  PlayerState& state = move.state;
  const MovementSettings& movement = move.movement;
  const float seconds = move.settings.tick_seconds();
  Vec3 wish = wish_if_free(move, state.pitch);
  if (move.input.holds(Button::jump)) wish += up;
  if (move.input.holds(Button::crouch)) wish -= up;

  state.velocity *= std::max(0.0F, 1 - movement.swim_friction * seconds);
  if (wish == Vec3{}) {
    accelerate_along(move, -up, movement.sink_speed);
  } else {
    accelerate_along(move, wish, std::min(1.0F, length(wish)) * movement.swim_speed);
  }

  const Vec3 waist = state.position + up * waist_height(move);
  const std::optional<float> bank = height_of_bank(move);
  if (bank) {
    const float leap = std::sqrt(2 * movement.gravity * (*bank + bank_reach));
    state.velocity.z = std::max(state.velocity.z, leap);
  } else if (state.velocity.z > 0 && state.velocity.z <= movement.swim_speed + 1 &&
             move.world.liquid_at(waist + up * (state.velocity.z * seconds)) == Medium::air) {
    // Swimming alone takes nobody out through the surface, to bob there.
    state.velocity.z = 0;
  }
  glide(move);
  // The bank has taken the speed that must carry the swimmer on to it.
  if (bank) state.velocity = wish_if_free(move) * (movement.swim_speed / 2) + up * state.velocity.z;
}

void climb(MoveContext& move) {
  const Vec3 way = way_to_ladder(move).value_or(Vec3{});
  const Vec3 wish = wish_if_free(move);
  // Pressing on to the ladder is what carries a climber over its top. Backing off descends.
  const Vec3 level = wish - way * std::min(0.0F, dot(wish, way));
  move.state.velocity = (level / 2 + up * climb_of(move, way)) * move.movement.ladder_speed;
  glide(move);
  move.state.on_ground = move.state.velocity.z <= 0 &&
                         find_footing(move, move.state.position, ground_reach).has_value();
  if (move.state.on_ground) move.state.velocity.z = 0;
}

}  // namespace tallyho
