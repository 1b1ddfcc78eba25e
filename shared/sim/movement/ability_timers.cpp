#include <cassert>

#include "shared/sim/movement/abilities.hpp"

namespace tallyho {
namespace {

void end_run(PlayerState& state, Ability ability, const SimSettings& settings) {
  state.timers(ability).running_ticks = 0;
  state.timers(ability).cooldown_ticks = timer_for(settings.row(ability).cooldown_ms, settings);
}

void start_run(PlayerState& state, Ability ability, const SimSettings& settings) {
  assert(is_ready(state, ability, settings));
  const AbilitySettings& row = settings.row(ability);
  AbilityTimers& timers = state.timers(ability);
  if (row.uses != unlimited_uses) ++timers.uses_spent;
  timers.running_ticks = timer_for(row.duration_ms, settings);
  if (timers.running_ticks == 0) end_run(state, ability, settings);

  const std::uint16_t wait = timer_for(std::max(row.wait_ms, row.duration_ms), settings);
  for (const Ability other : all_abilities) {
    std::uint16_t& waiting = state.timers(other).wait_ticks;
    if (row.blocks.contains(other)) waiting = std::max(waiting, wait);
  }
}

}  // namespace

void run_ability_timers(PlayerState& state, const SimSettings& settings) {
  for (const Ability ability : all_abilities) {
    AbilityTimers& timers = state.timers(ability);
    count_down(timers.wait_ticks);
    count_down(timers.cooldown_ticks);
    if (timers.running_ticks == 1) end_run(state, ability, settings);
    count_down(timers.running_ticks);
  }
}

bool is_ready(const PlayerState& state, Ability ability, const SimSettings& settings) {
  const AbilityTimers& timers = state.timers(ability);
  const int uses = settings.row(ability).uses;
  return settings.abilities_of(state.player_class).contains(ability) && timers.wait_ticks == 0 &&
         timers.running_ticks == 0 && timers.cooldown_ticks == 0 &&
         (uses == unlimited_uses || timers.uses_spent < uses);
}

AbilitySet fire_abilities(MoveContext& move, Buttons freshly_pressed) {
  AbilitySet fired;
  Buttons unanswered = move.input.buttons;
  for (const Ability ability : all_abilities) {
    const AbilitySettings& row = move.settings.row(ability);
    const int asking = row.repeat ? unanswered : unanswered & freshly_pressed;
    if ((asking & bit_of(row.button)) == 0) continue;
    if (!is_ready(move.state, ability, move.settings) || !try_ability(move, ability)) continue;
    start_run(move.state, ability, move.settings);
    fired.insert(ability);
    unanswered ^= bit_of(row.button);
  }
  return fired;
}

void cut_short(PlayerState& state, Ability ability, const SimSettings& settings) {
  const std::uint16_t ticks_left = state.timers(ability).running_ticks;
  if (ticks_left == 0) return;
  for (const Ability other : all_abilities) {
    // A wait that would outlast the run has some other cause.
    std::uint16_t& waiting = state.timers(other).wait_ticks;
    if (settings.row(ability).blocks.contains(other) && waiting <= ticks_left) waiting = 0;
  }
  end_run(state, ability, settings);
}

void refill_on_landing(PlayerState& state, const SimSettings& settings) {
  for (const Ability ability : all_abilities) {
    AbilityTimers& timers = state.timers(ability);
    if (settings.row(ability).refill_on_landing) timers = {.running_ticks = timers.running_ticks};
  }
}

}  // namespace tallyho
