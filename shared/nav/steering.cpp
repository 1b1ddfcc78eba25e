#include "shared/nav/steering.hpp"

#include <algorithm>
#include <cmath>

#include "shared/sim/movement/step.hpp"

namespace tallyho::nav {
namespace {

/// A velocity that is this far from the wanted one gets all the thrust there is.
constexpr float full_thrust_error = 60;

Vec3 thrust_for(Vec3 error) { return error / std::max(length(error), full_thrust_error); }

Angle turned(Angle from, Angle to, int max_steps) {
  return wrap_angle(from + std::clamp<int>(wrap_angle(to - from), -max_steps, max_steps));
}

std::int8_t axis_of(float amount) {
  return static_cast<std::int8_t>(std::lround(std::clamp(amount, -1.0F, 1.0F) * full_axis));
}

}  // namespace

Steering run_at(Vec3 point, const Agent& agent) {
  const PlayerState& self = agent.state;
  const Vec3 wanted = normalized(horizontal(point - self.position)) * agent.settings.movement.speed;
  // Leaning against the present velocity makes a turn tight.
  return {normalized(wanted * 1.75F - horizontal(self.velocity))};
}

Steering land_at(Vec3 point, const Agent& agent) {
  const PlayerState& self = agent.state;
  const float gravity = agent.settings.movement.gravity;
  const Vec3 way = point - self.position;
  const float landing_speed_squared = self.velocity.z * self.velocity.z - 2 * gravity * way.z;
  if (landing_speed_squared <= 0 || gravity <= 0) return run_at(point, agent);
  const float seconds = (self.velocity.z + std::sqrt(landing_speed_squared)) / gravity;
  return {thrust_for(horizontal(way) / std::max(seconds, 0.1F) - horizontal(self.velocity))};
}

Steering swim_at(Vec3 point, const Agent& agent) {
  constexpr float depth_tolerance = 8;
  const Vec3 way = point - agent.state.position;
  Steering steering{thrust_for(horizontal(way) * 4 - horizontal(agent.state.velocity) / 4)};
  // The buttons take it up or down at 45 degrees, so it holds them only while the way is as steep.
  const float least_rise = std::max(depth_tolerance, length(horizontal(way)) / 4);
  if (way.z > least_rise) steering.buttons = bit_of(Button::jump);
  if (way.z < -least_rise) steering.buttons = bit_of(Button::crouch);

  // A swimmer takes no step up, and has to dive under a lintel.
  const Box hull = hull_of({}, agent.settings);
  const auto is_clear_at = [&](float lift) {
    const Vec3 from = agent.state.position + up * lift;
    return !agent.world.sweep(hull, from, from + normalized(horizontal(way)) * 12).hit();
  };
  if (length(horizontal(way)) < hull.max.x || is_clear_at(0)) return steering;
  for (const float lift : {20.0F, -20.0F, 48.0F, -48.0F}) {
    if (is_clear_at(lift))
      return {steering.direction, bit_of(lift > 0 ? Button::jump : Button::crouch)};
  }
  return steering;
}

Steering fly_at(Vec3 point, const Agent& agent) {
  const PlayerState& self = agent.state;
  const MovementSettings& movement = agent.settings.movement;
  const Vec3 way = point - self.position;
  const float speed =
      std::min(movement.fly_speed, std::sqrt(movement.fly_acceleration * length(way)));
  const Vec3 wanted = normalized(way) * speed;
  Steering steering{thrust_for(wanted - self.velocity), 0, wanted * 2 - self.velocity};
  if (!agent.is_flying()) {
    const bool is_aloft = !self.on_ground && self.medium == Medium::air;
    steering.buttons = agent.tap(is_aloft ? Ability::fly : Ability::jump);
  }
  return steering;
}

bool is_obstructed(Vec3 direction, float reach, const Agent& agent) {
  const MovementSettings& movement = agent.settings.movement;
  Box hull = hull_of(agent.state, agent.settings);
  hull.min.z = std::min(movement.step_height + 1, hull.max.z);
  const Vec3 from = agent.state.position;
  const Trace trace = agent.world.sweep(hull, from, from + normalized(direction) * reach);
  return trace.hit() && trace.normal.z < movement.walkable_normal;
}

std::optional<float> crossing_height(const WorldView& world, const Box& hull, Vec3 from, Vec3 to) {
  // The navmesh may lie this far below the true ground.
  constexpr Vec3 slack{0, 0, 12};
  for (const float lift : {20.0F, 2.0F, 44.0F, 80.0F, 144.0F}) {
    const float height = std::max(from.z, to.z) + lift;
    const Vec3 rise{from.x, from.y, height};
    const Vec3 over{to.x, to.y, height};
    if (world.sweep(hull, rise, over).hit()) continue;
    if (world.sweep(hull, from, rise).hit()) return std::nullopt;
    if (height <= to.z + slack.z || !world.sweep(hull, over, to + slack).hit()) return height;
  }
  return std::nullopt;
}

void look_along(Vec3 direction, const PlayerState& state, int max_steps, Input& input) {
  input.yaw = turned(state.yaw, yaw_of(direction), max_steps);
  input.pitch = turned(state.pitch, pitch_of(direction), max_steps);
}

void move_along(Vec3 direction, const Agent& agent, Input& input) {
  const Vec3 facing = direction_of(input.yaw);
  const bool follows_pitch = agent.is_flying() || is_liquid(agent.state.medium);
  input.forward =
      axis_of(dot(direction, follows_pitch ? direction_of(input.yaw, input.pitch) : facing));
  input.right = axis_of(dot(direction, cross(facing, up)));
}

}  // namespace tallyho::nav
