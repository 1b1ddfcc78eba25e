#include "client-stub/library/client_world.hpp"

#include <cassert>
#include <cmath>
#include <utility>

#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::client {

ClientWorld::ClientWorld(const protocol::Snapshot& first, const PlayRules& rules,
                         const World& world, PredictionStats& stats, Seconds now)
    : rules_(rules),
      epoch_(first.epoch),
      now_(now),
      tick_(first.tick),
      settled_tick_(tick_),
      acks_{first.sequence},
      own_status_(first.own_status),
      predictor_(first, first.level_tick.value_or(tick_), rules.sim, world, stats),
      input_clock_(rules.sim.tick_rate, now),
      view_clock_(rules.sim.tick_rate, rules.interpolation_ms, tick_, now),
      tracks_({{rules.sim.tick_rate, rules.level_gravity},
               std::max(1, rules.sim.ticks(rules.interpolation_ms)),
               tick_}) {
  level_clock_.observe(tick_, first.level_tick);
  tracks_.apply(first, tick_);
}

void ClientWorld::run_to(Seconds now) {
  now_ = now;
  input_clock_.run_to(now);
  predictor_.begin_frame();
}

int ClientWorld::snapshots_until(const protocol::Snapshot& snapshot) const {
  return static_cast<std::int16_t>(snapshot.sequence - acks_.newest);
}

std::optional<Comparison> ClientWorld::apply(const protocol::Snapshot& snapshot) {
  assert(snapshot.epoch == epoch_ && snapshots_until(snapshot) > 0);
  const int gap = snapshots_until(snapshot);
  const std::uint64_t applied = std::uint64_t{acks_.earlier} << 1 | 1;
  acks_ = {snapshot.sequence, gap > 32 ? 0 : static_cast<std::uint32_t>(applied << (gap - 1))};
  tick_ += static_cast<std::int32_t>(snapshot.tick - static_cast<std::uint32_t>(tick_));
  level_clock_.observe(tick_, snapshot.level_tick);
  tracks_.apply(snapshot, tick_);
  if (snapshot.own_status) own_status_ = snapshot.own_status;

  const protocol::InputNumber newest = predictor_.newest();
  auto comparison = predictor_.reconcile(snapshot, level_clock_.newest());
  if (predictor_.newest() != newest)
    input_clock_.skip(protocol::inputs_between(newest, predictor_.newest()));
  if (snapshot.input_lead)
    input_clock_.steer(*snapshot.input_lead, snapshot.input, predictor_.newest());
  return comparison;
}

void ClientWorld::settle() {
  predictor_.replay();
  // Snapshots that waited in the socket behind a newer one say nothing about the link's timing.
  if (std::exchange(settled_tick_, tick_) != tick_) view_clock_.observe(tick_, now_);
}

Advance ClientWorld::advance(const Input& input, const std::optional<Sight>& sight) {
  input_clock_.take();
  // Only the low bits are sent, and a hostile server can run its tick past any integer.
  const double shown = sight ? sight->view_time : view_time();
  const auto moment = static_cast<std::int32_t>(std::floor(std::fmod(shown, 65536) * 256));
  protocol::TimedInput timed{input, static_cast<std::uint16_t>(moment >> 8),
                             static_cast<std::uint8_t>(moment)};
  timed.revision = rules_.revision;

  std::optional<CrosshairHit> shot;
  const StepResult result = predictor_.advance(input, [&](const StepResult& stepped) {
    if (!sight) return timed;
    const bool has_fired = stepped.fired.contains(Ability::rifle);
    const WeaponSettings& weapon = rules_.sim.weapons[weapon_in_hand(stepped.state, rules_.sim)];
    if (has_fired && weapon.kind == WeaponKind::hitscan) {
      see_movers(sight->view_time, -1, aimed_movers_);
      shot = trace_crosshair(*sight, weapon.range, rules_.slot, predictor_.solids(), aimed_movers_,
                             tracks_, rules_.sim, rules_.shots);
      timed.aim = converge(*sight, shot->aim_point, eye_of(stepped.state, rules_.sim));
    } else if (has_fired || stepped.fired.contains(Ability::grenade) ||
               stepped.fired.contains(Ability::pack)) {
      timed.aim = sight->aim;
    }
    return timed;
  });
  return {result, shot};
}

void ClientWorld::see_movers(double shown_time, double behind, SeenMovers& seen) const {
  // A hostile server can run its clocks past any integer.
  constexpr auto limit = static_cast<double>(never_returns);
  const double others_time = std::clamp(level_clock_.at(shown_time), -limit, limit);
  const PlayerState& state = predictor_.state();
  const double own_time = static_cast<double>(predictor_.tick_of(predictor_.newest())) - behind;
  seen.update(predictor_.solids().world(), predictor_.movers(), state.position,
              state.life == Life::spectating ? others_time : own_time, others_time);
}

void ClientWorld::fill(protocol::InputPacket& packet, std::size_t unsent) const {
  packet.epoch = epoch_;
  packet.acks = acks_;
  predictor_.fill(packet, unsent);
}

}  // namespace tallyho::client
