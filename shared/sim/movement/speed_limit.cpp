#include "shared/sim/movement/speed_limit.hpp"

namespace tallyho {

std::optional<float> speed_cap(const PlayerState& state, const SimSettings& settings) {
  const MovementSettings& movement = settings.movement;
  if (!movement.limit_speed || state.life == Life::spectating) return std::nullopt;
  if (state.knockback_ticks > 0 || state.push_ticks > 0) return std::nullopt;
  if (state.launched) return movement.launched_cap_factor * movement.speed;
  if (state.duck == Duck::ducked || state.duck == Duck::ducking) return std::nullopt;
  return movement.cap_factor * movement.speed;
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
