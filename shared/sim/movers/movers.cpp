#include "shared/sim/movers/movers.hpp"

#include <algorithm>
#include <cassert>
#include <cmath>

namespace tallyho {
namespace {

/// One that has no wait of its own is still held this long by a touch.
constexpr int least_hold_ms = 250;

/// Whether a touch at the far end puts off its return.
bool is_held_by_touch(ActuatorKind kind) {
  return kind == ActuatorKind::door || kind == ActuatorKind::lift;
}

Vec3 offset_along(std::span<const Keyframe> path, double ms) {
  const auto next = std::ranges::upper_bound(
      path, ms, {}, [](const Keyframe& keyframe) { return static_cast<double>(keyframe.ms); });
  if (next == path.begin()) return next->offset;
  const Keyframe& last = *(next - 1);
  if (next == path.end()) return last.offset;
  return to_float(
      lerp(to_double(last.offset), to_double(next->offset), (ms - last.ms) / (next->ms - last.ms)));
}

}  // namespace

Movers::Movers(const World& world, int tick_rate)
    : world_(&world), tick_rate_(tick_rate), states_(world.geometry().actuators.size()) {
  for (std::size_t id = 0; id < states_.size(); ++id) {
    if (actuator(static_cast<ActuatorId>(id)).starts_active)
      states_[id] = outward(static_cast<ActuatorId>(id), 0, 0, 0);
  }
}

void Movers::set_state(ActuatorId id, const ActuatorState& state) {
  assert(id < states_.size());
  change(id, state);
}

void Movers::change(ActuatorId id, const ActuatorState& state) {
  if (states_[id] == state) return;
  states_[id] = state;
  ++changes_;
}

int Movers::progress_at(ActuatorId id, Tick tick) const {
  const ActuatorState& state = states_[id];
  const Tick travel = ticks(actuator(id).travel_ms);
  if (!state.active || travel == 0) return 0;
  const Tick elapsed = tick - state.since;
  Tick progress = state.progress + (elapsed < 0 ? state.earlier_pace * elapsed : elapsed);
  if (actuator(id).cycle == Cycle::loops)
    return static_cast<int>((progress % travel + travel) % travel);
  if (elapsed >= 0 && tick > state.return_at) {
    const Tick returning = tick - state.return_at;
    progress = std::min(progress - returning, travel) - returning;
  }
  return static_cast<int>(std::clamp<Tick>(progress, 0, travel));
}

Vec3 Movers::offset_at(MoverId id, Tick tick) const {
  const Mover& mover = world_->geometry().movers[id];
  const int progress = progress_at(mover.actuator, tick);
  if (progress == 0) return mover.path.front().offset;
  const int travel_ms = actuator(mover.actuator).travel_ms;
  return offset_along(mover.path, static_cast<double>(progress) * travel_ms / ticks(travel_ms));
}

Vec3 Movers::offset_between(MoverId id, double time) const {
  const double whole = std::floor(time);
  const auto tick = static_cast<Tick>(whole);
  return lerp(offset_at(id, tick), offset_at(id, tick + 1), static_cast<float>(time - whole));
}

void Movers::place_all(Tick tick, std::vector<PlacedMover>& placed) const {
  placed.clear();
  for (std::size_t id = 0; id < world_->geometry().movers.size(); ++id)
    placed.push_back(place(static_cast<MoverId>(id), tick));
}

bool Movers::is_at_rest(ActuatorId id, Tick tick) const {
  const ActuatorState& state = states_[id];
  return !state.active || (tick >= state.return_at && progress_at(id, tick) == 0);
}

ActuatorState Movers::outward(ActuatorId id, Tick since, int progress,
                              std::int8_t earlier_pace) const {
  const Actuator& own = actuator(id);
  const Tick way_and_wait = std::max(1, ticks(own.travel_ms) - progress + ticks(own.wait_ms));
  return {.since = since,
          .return_at = own.cycle == Cycle::returns ? since + way_and_wait : never_returns,
          .progress = progress,
          .earlier_pace = earlier_pace,
          .active = true};
}

void Movers::activate(ActuatorId id, Tick tick) {
  assert(id < states_.size());
  if (!activate_alone(id, tick, 0)) return;
  for (const auto& [target, delay_ms] : actuator(id).links)
    activate_alone(target, tick, ticks(delay_ms));
}

// A delay counts only from rest, as a state has room for one change of way.
bool Movers::activate_alone(ActuatorId id, Tick tick, int delay_ticks) {
  const Actuator& own = actuator(id);
  ActuatorState state = states_[id];
  if (state.active && tick < state.since) return false;
  const Tick start = tick + delay_ticks;
  if (is_at_rest(id, tick)) {
    change(id, outward(id, start, 0, 0));
    return true;
  }
  const int travel = ticks(own.travel_ms);
  if (own.cycle == Cycle::toggles && state.return_at == never_returns &&
      tick >= state.since + travel - state.progress + ticks(own.wait_ms)) {
    change(id, {.since = start, .return_at = start, .progress = travel, .active = true});
    return true;
  }
  if (own.cycle != Cycle::returns) return false;
  // Only once half of it has run out, so that a player in a doorway seldom changes the state.
  const int hold = ticks(std::max(own.wait_ms, least_hold_ms));
  if (tick <= state.return_at && state.return_at - tick < hold / 2 && is_held_by_touch(own.kind)) {
    state.return_at = tick + hold;
    change(id, state);
  } else if (tick > state.return_at && own.kind == ActuatorKind::door) {
    change(id, outward(id, tick, progress_at(id, tick), -1));
  }
  return false;
}

void Movers::touch(const Box& hull, Vec3 from, Vec3 to, Tick tick, const BrushCache& cache) {
  const Box way = hull.moved(from).merged(hull.moved(to));
  const auto is_reached = [&](const Brush& trigger) {
    return trigger.bounds.overlaps(way) && cache.reaches(trigger, hull, from, to);
  };
  for (ActuatorId id = 0; id < static_cast<ActuatorId>(states_.size()); ++id) {
    cache.add_effort(1 + actuator(id).triggers.size());
    if (std::ranges::none_of(actuator(id).triggers, is_reached)) continue;
    cache.add_effort(sides_of_a_box * actuator(id).links.size());
    activate(id, tick);
  }
}

void Movers::block(ActuatorId id, Tick tick) {
  assert(id < states_.size());
  const Actuator& own = actuator(id);
  const int progress = progress_at(id, tick - 1);
  const bool was_outward = own.cycle == Cycle::loops || progress_at(id, tick) > progress;
  const bool turns_back =
      !own.crushes && (own.cycle == Cycle::returns || own.cycle == Cycle::toggles);
  ActuatorState state = outward(id, tick, progress, was_outward ? 1 : -1);
  if (was_outward == turns_back) state.return_at = tick;
  change(id, state);
}

}  // namespace tallyho
