#include "shared/nav/link_trial.hpp"

#include <algorithm>
#include <utility>

#include "shared/sim/movement/step.hpp"

namespace tallyho::nav {
namespace {

/// In degrees a second: that of a bot of little skill.
constexpr float turn_rate = 240;
constexpr float cache_spare = 48;

/// A player who moves less than this in this long has come to a halt.
constexpr float least_progress = 8;
constexpr int progress_ms = 400;

int time_limit_ms(const Link& link, const SimSettings& settings) {
  if (link.kind == LinkKind::ride) return 30000;
  if (link.kind == LinkKind::pad || link.kind == LinkKind::teleporter) return 10000;
  const float slow_speed = std::max(settings.movement.speed / 3, 1.0F);
  const float seconds = distance(link.start.position, link.end.position) / slow_speed;
  return 1500 + static_cast<int>(1000 * std::min(seconds, 30.0F));
}

Input input_for(const Steering& steering, const Agent& agent) {
  const PlayerState& state = agent.state;
  Input input{.yaw = state.yaw, .buttons = steering.buttons};
  const int max_steps = from_degrees(turn_rate * agent.settings.tick_seconds());
  if (steering.view || steering.direction != Vec3{})
    look_along(steering.view.value_or(steering.direction), state, max_steps, input);
  move_along(steering.direction, agent, input);
  return input;
}

}  // namespace

LinkTrials::LinkTrials(const World& world, const SimSettings& settings)
    : world_(world),
      settings_(settings),
      hazards_(hazards_of(world.geometry())),
      brush_cache_(world, cache_spare) {}

std::optional<float> LinkTrials::time(const Link& link) {
  const auto outcome = run(link, false);
  return outcome ? std::optional(outcome->seconds) : std::nullopt;
}

std::optional<Vec3> LinkTrials::landing_of(const Link& link) {
  const auto outcome = run(link, true);
  return outcome ? std::optional(outcome->position) : std::nullopt;
}

bool LinkTrials::is_harmed(const PlayerState& state) const {
  const Box box = hull_of(state, settings_).moved(state.position);
  return std::ranges::any_of(hazards_, [&](const Brush& hazard) {
    return hazard.bounds.overlaps(box) && overlaps(hazard, box);
  });
}

std::optional<LinkTrials::Outcome> LinkTrials::run(const Link& link, bool coasts) {
  const bool has_trigger = link.kind == LinkKind::pad || link.kind == LinkKind::teleporter;
  PlayerState state{
      .position = link.start.position,
      .yaw = yaw_of((has_trigger ? link.via : link.end.position) - link.start.position),
      .on_ground = true};
  Movers movers(world_, settings_.tick_rate);
  movers.place_all(0, placed_);
  Traversal traversal(link);
  Vec3 checked = state.position;
  const Tick limit = settings_.ticks(time_limit_ms(link, settings_));
  for (Tick tick = 1; tick <= limit; ++tick, ++steps_) {
    // Only a ride steers by where the movers are.
    if (link.kind == LinkKind::ride) movers.place_all(tick - 1, placed_);
    const Agent agent{state, settings_,
                      link.kind == LinkKind::ride ? WorldView(world_, placed_) : WorldView(world_)};
    const Steering steering = traversal.steer(agent);
    const bool is_coasting = coasts && traversal.is_past_aid();
    const bool is_done =
        is_coasting ? state.on_ground || is_liquid(state.medium) : traversal.has_arrived(state);
    if (is_done)
      return Outcome{state.position, static_cast<float>(tick) * settings_.tick_seconds()};
    if (!coasts && link.kind != LinkKind::flight && link.kind != LinkKind::jump &&
        traversal.falls_short(agent)) {
      break;
    }

    const StepResult result =
        step_among_movers(state, input_for(is_coasting ? Steering{} : steering, agent), settings_,
                          brush_cache_, movers, tick);
    state = result.state;
    if (is_harmed(state) || (!has_trigger && (result.teleported || state.push_ticks > 0))) break;
    const bool may_wait =
        link.kind == LinkKind::ride &&
        !movers.is_at_rest(world_.geometry().movers[link.ride.mover].actuator, tick);
    if (!may_wait && tick % std::max(1, settings_.ticks(progress_ms)) == 0 &&
        distance(std::exchange(checked, state.position), state.position) < least_progress) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace tallyho::nav
