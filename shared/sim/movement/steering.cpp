#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/move_context.hpp"

namespace tallyho {
namespace {

float axis_amount(std::int8_t axis) {
  return std::max(-1.0F, static_cast<float>(axis) / full_axis);
}

void steer_flight(MoveContext& move) {
  const MovementSettings& movement = move.movement;
  const Vec3 change = wish_of(move.input, move.state.pitch) *
                      (movement.fly_acceleration * move.settings.tick_seconds());
  for (const int axis : {0, 1, 2}) {
    float& velocity = move.state.velocity[axis];
    velocity = steer(velocity, movement.fly_speed, change[axis], movement.fly_brake_factor);
  }
}

/// Only speed along the wish is limited, which is why turning in the air gains speed.
void add_speed(MoveContext& move, Vec3 direction, float wished_speed, float goal) {
  const float lacking = goal - dot(move.state.velocity, direction);
  const float most = move.movement.acceleration * wished_speed * move.settings.tick_seconds();
  if (lacking > 0) move.state.velocity += direction * std::min(lacking, most);
}

void run_or_strafe(MoveContext& move) {
  const PlayerState& state = move.state;
  const MovementSettings& movement = move.movement;
  const Vec3 wish = wish_of(move.input);
  float wished_speed = length(wish) * run_speed(state, move.settings);
  if (state.on_ground && is_crouched(state.duck)) wished_speed *= movement.crouch_speed_factor;

  const float goal = state.on_ground ? wished_speed : std::min(wished_speed, movement.air_speed);
  add_speed(move, normalized(wish), wished_speed, goal);
}

}  // namespace

Vec3 wish_of(const Input& input, Angle pitch) {
  const Vec3 facing = direction_of(input.yaw);
  const Vec3 ahead = pitch == 0 ? facing : direction_of(input.yaw, pitch);
  const Vec3 wish =
      ahead * axis_amount(input.forward) + cross(facing, up) * axis_amount(input.right);
  return length_squared(wish) > 1 ? normalized(wish) : wish;
}

float steer(float velocity, float top, float change, float brake_factor) {
  const float wanted = velocity + change;
  if (std::abs(wanted) <= top || std::abs(velocity) <= top) return std::clamp(wanted, -top, top);
  const bool against = (velocity > 0) != (change > 0);
  return against ? velocity + change * brake_factor : velocity;
}

void accelerate_along(MoveContext& move, Vec3 wish, float top_speed) {
  add_speed(move, normalized(wish), top_speed, top_speed);
}

void apply_friction(MoveContext& move) {
  const float speed = length(move.state.velocity);
  const float lost = std::max(speed, move.movement.stop_speed) * move.movement.friction *
                     move.settings.tick_seconds();
  move.state.velocity = lost < speed ? move.state.velocity * ((speed - lost) / speed) : Vec3{};
}

void accelerate(MoveContext& move) {
  if (move.input.forward == 0 && move.input.right == 0) return;
  if (!is_ready(move.state, Ability::walk, move.settings)) return;
  if (is_running(move.state, Ability::fly)) {
    steer_flight(move);
  } else {
    run_or_strafe(move);
  }
}

float run_speed(const PlayerState& state, const SimSettings& settings) {
  float factor = settings.class_of(state).speed_factor * skill_factor(state, Stat::speed, settings);
  for (const Ability ability : settings.abilities.added_ids()) {
    if (is_running(state, ability)) factor *= settings.abilities[ability].effect.speed_factor;
  }
  return std::min(settings.movement.speed * factor, any_speed.max);
}

std::optional<float> speed_cap(const PlayerState& state, const SimSettings& settings) {
  const MovementSettings& movement = settings.movement;
  if (!movement.limit_speed || state.life == Life::spectating) return std::nullopt;
  if (state.knockback_ticks > 0 || state.push_ticks > 0) return std::nullopt;
  if (state.launched) return movement.launched_cap_factor * run_speed(state, settings);
  if (state.duck == Duck::ducked || state.duck == Duck::ducking) return std::nullopt;
  return movement.cap_factor * run_speed(state, settings);
}

void limit_speed(PlayerState& state, const SimSettings& settings) {
  const std::optional<float> cap = speed_cap(state, settings);
  const float speed = length(horizontal(state.velocity));
  if (!cap || speed <= *cap) return;
  state.velocity.x = state.velocity.x / speed * *cap;
  state.velocity.y = state.velocity.y / speed * *cap;
}

void limit_axes(PlayerState& state, const SimSettings& settings) {
  state.velocity = Box{}.grown(settings.movement.max_velocity).closest_point(state.velocity);
}

}  // namespace tallyho
