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
  if (link.has_trigger()) return 10000;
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

/// A jump may still be saved by another, and a flight by flying. One who coasts has no end.
bool is_lost(const Traversal& traversal, const Agent& agent, bool coasts) {
  const LinkKind kind = traversal.link().kind;
  return !coasts && kind != LinkKind::flight && kind != LinkKind::jump &&
         traversal.falls_short(agent);
}

bool is_diverted(const Link& link, const StepResult& result) {
  return !link.has_trigger() && (result.teleported || result.state.push_ticks > 0);
}

PlayerState at_start_of(const Link& link) {
  const Vec3 ahead = link.has_trigger() ? link.via : link.end.position;
  return {.position = link.start.position,
          .yaw = yaw_of(ahead - link.start.position),
          .on_ground = true};
}

bool has_landed(const PlayerState& state) { return state.on_ground || is_liquid(state.medium); }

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
  const bool is_ride = link.kind == LinkKind::ride;
  PlayerState state = at_start_of(link);
  Movers movers(world_, settings_.tick_rate);
  placed_.clear();
  Traversal traversal(link);
  Vec3 checked = state.position;
  const Tick limit = settings_.ticks(time_limit_ms(link, settings_));
  for (Tick tick = 1; tick <= limit; ++tick, ++steps_) {
    // Only a ride steers by where the movers are.
    if (is_ride) movers.place_all(tick - 1, placed_);
    const Agent agent{state, settings_, WorldView(world_, placed_)};
    const Steering steering = traversal.steer(agent);
    const bool is_coasting = coasts && traversal.is_past_aid();
    if (is_coasting ? has_landed(state) : traversal.has_arrived(state))
      return Outcome{state.position, static_cast<float>(tick) * settings_.tick_seconds()};
    if (is_lost(traversal, agent, coasts)) break;

    const Input input = input_for(is_coasting ? Steering{} : steering, agent);
    const StepResult result =
        step_among_movers(state, input, settings_, brush_cache_, movers, tick);
    state = result.state;
    if (is_harmed(state) || is_diverted(link, result)) break;
    if (tick % settings_.ticks(progress_ms) != 0 || may_wait(link, movers, tick)) continue;
    if (distance(std::exchange(checked, state.position), state.position) < least_progress) break;
  }
  return std::nullopt;
}

bool LinkTrials::may_wait(const Link& link, const Movers& movers, Tick tick) const {
  return link.kind == LinkKind::ride &&
         !movers.is_at_rest(world_.geometry().movers[link.ride.mover].actuator, tick);
}

}  // namespace tallyho::nav
