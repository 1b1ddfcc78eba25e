#include "protocol/codec/own_state.hpp"

namespace tallyho::protocol {

wire::OwnState to_wire(const PlayerState& state, std::uint16_t interventions) {
  return {to_wire(state.position),
          to_wire(state.velocity),
          state.yaw,
          state.pitch,
          state.held,
          state.duck_ticks,
          state.air_ticks,
          state.knockback_ticks,
          state.push_ticks,
          state.charge_spent_ticks,
          static_cast<wire::Life>(state.life),
          to_wire(state.player_class),
          state.first_aid_level,
          static_cast<wire::Duck>(state.duck),
          state.on_ground,
          state.launched,
          interventions};
}

std::optional<wire::VaultArc> to_wire(const VaultArc& arc) {
  if (arc == VaultArc{}) return std::nullopt;
  return wire::VaultArc(to_wire(arc.from), to_wire(arc.to), arc.height, arc.exit_speed,
                        arc.from_yaw, arc.to_yaw);
}

void list_busy_abilities(const PlayerState& state, std::vector<wire::AbilityTimers>& list) {
  list.clear();
  for (std::size_t ability = 0; ability < state.abilities.size(); ++ability) {
    const AbilityTimers& timers = state.abilities[ability];
    if (timers == AbilityTimers{}) continue;
    list.emplace_back(ability, timers.uses_spent, timers.running_ticks, timers.cooldown_ticks,
                      timers.wait_ticks);
  }
}

PlayerState read_own_state(Checker& check, const wire::Snapshot& from) {
  const wire::OwnState own = check.present(from.own());
  PlayerState state{.position = check.vector(own.position()),
                    .velocity = check.vector(own.velocity()),
                    .yaw = own.yaw(),
                    .pitch = own.pitch(),
                    .held = own.held(),
                    .life = check.choice<Life>(own.life()),
                    .player_class = check.choice<PlayerClass>(own.player_class()),
                    .first_aid_level = own.first_aid_level(),
                    .duck = check.choice<Duck>(own.duck()),
                    .on_ground = own.on_ground() != 0,
                    .launched = own.launched() != 0,
                    .duck_ticks = own.duck_ticks(),
                    .air_ticks = own.air_ticks(),
                    .knockback_ticks = own.knockback_ticks(),
                    .push_ticks = own.push_ticks(),
                    .charge_spent_ticks = own.charge_spent_ticks()};
  if (const wire::VaultArc* arc = from.vault()) {
    state.vault = {
        check.vector(arc->from()),       check.vector(arc->to()), check.number(arc->height()),
        check.number(arc->exit_speed()), arc->from_yaw(),         arc->to_yaw()};
  }
  check.each(from.abilities(), count_of<Ability>, [&](const wire::AbilityTimers* timers) {
    state.timers(check.choice<Ability>(timers->ability())) = {
        timers->uses_spent(), timers->running_ticks(), timers->cooldown_ticks(),
        timers->wait_ticks()};
  });
  return state;
}

}  // namespace tallyho::protocol
