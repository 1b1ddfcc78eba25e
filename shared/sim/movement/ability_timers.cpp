#include <cassert>

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho {
namespace {

void end_run(PlayerState& state, Ability ability, const SimSettings& settings) {
  state.timers(ability).running_ticks = 0;
  state.timers(ability).cooldown_ticks =
      timer_for(cooldown_ms_of(state, ability, settings), settings);
}

void start_run(PlayerState& state, Ability ability, const SimSettings& settings) {
  const AbilitySettings& row = settings.abilities[ability];
  AbilityTimers& timers = state.timers(ability);
  assert(timers.running_ticks == 0);
  if (row.uses != unlimited_uses) ++timers.uses_spent;
  timers.running_ticks = timer_for(row.duration_ms, settings);
  if (timers.running_ticks == 0) end_run(state, ability, settings);

  const std::uint16_t wait = timer_for(std::max(row.wait_ms, row.duration_ms), settings);
  for (const Ability other : settings.abilities.ids()) {
    std::uint16_t& waiting = state.timers(other).wait_ticks;
    if (row.blocks.contains(other)) waiting = std::max(waiting, wait);
  }
}

bool repeats(const PlayerState& state, Ability ability, const SimSettings& settings) {
  const Weapon weapon = weapon_of(ability, state, settings);
  return weapon != Weapon::none ? settings.weapons[weapon].repeat
                                : settings.abilities[ability].repeat;
}

/// Visits those whose timers are not all zero, which is seldom more than one.
void for_each_busy(PlayerState& state, const SimSettings& settings, const auto& visit) {
  const auto visit_if_busy = [&](std::size_t index, AbilityTimers& timers) {
    if ((timers.uses_spent | timers.running_ticks | timers.cooldown_ticks | timers.wait_ticks) != 0)
      visit(static_cast<Ability>(index), timers);
  };
  for (std::size_t index = 0; index < count_of<Ability>; ++index)
    visit_if_busy(index, state.abilities[index]);
  for (std::size_t index = count_of<Ability>; index < settings.abilities.size(); ++index)
    visit_if_busy(index, state.added_abilities[index - count_of<Ability>]);
}

}  // namespace

void run_ability_timers(PlayerState& state, const SimSettings& settings) {
  for_each_busy(state, settings, [&](Ability ability, AbilityTimers& timers) {
    count_down(timers.wait_ticks);
    count_down(timers.cooldown_ticks);
    if (timers.running_ticks == 1) end_run(state, ability, settings);
    count_down(timers.running_ticks);
  });
}

int cooldown_ms_of(const PlayerState& state, Ability ability, const SimSettings& settings) {
  const Weapon weapon = weapon_of(ability, state, settings);
  return weapon != Weapon::none ? cooldown_ms_of(state, weapon, settings)
                                : settings.abilities[ability].cooldown_ms;
}

bool has_ability(const PlayerState& state, Ability ability, const SimSettings& settings) {
  if (ability == Ability::rifle) return weapon_in_hand(state, settings) != Weapon::none;
  const AbilityEffect& effect = settings.abilities[ability].effect;
  return settings.class_of(state).abilities.contains(ability) &&
         state.level_in(effect.skill) >= effect.skill_level;
}

bool is_ready(const PlayerState& state, Ability ability, const SimSettings& settings) {
  const AbilityTimers& timers = state.timers(ability);
  const int uses = settings.abilities[ability].uses;
  return timers.wait_ticks == 0 && timers.running_ticks == 0 && timers.cooldown_ticks == 0 &&
         (uses == unlimited_uses || timers.uses_spent < uses) &&
         has_ability(state, ability, settings) &&
         (!is_weapon(ability) || can_fire(state, ability, settings));
}

AbilitySet fire_abilities(MoveContext& move, Buttons freshly_pressed) {
  const SimSettings& settings = move.settings;
  for (const Ability ability : settings.abilities.added_ids()) {
    const AbilitySettings& row = settings.abilities[ability];
    if (row.effect.while_held && !move.input.holds(row.button))
      cut_short(move.state, ability, settings);
  }
  AbilitySet fired;
  Buttons unanswered = move.input.buttons;
  for (const Ability ability : settings.abilities.ids()) {
    if (unanswered == 0) break;
    const Buttons button = bit_of(settings.abilities[ability].button);
    if ((unanswered & button) == 0) continue;
    if ((freshly_pressed & button) == 0 && !repeats(move.state, ability, settings)) continue;
    if (!is_ready(move.state, ability, settings) || !try_ability(move, ability)) continue;
    start_run(move.state, ability, settings);
    fired.insert(ability);
    unanswered ^= button;
  }
  return fired;
}

void cut_short(PlayerState& state, Ability ability, const SimSettings& settings) {
  const std::uint16_t ticks_left = state.timers(ability).running_ticks;
  if (ticks_left == 0) return;
  for (const Ability other : settings.abilities.ids()) {
    // A wait that would outlast the run has some other cause.
    std::uint16_t& waiting = state.timers(other).wait_ticks;
    if (settings.abilities[ability].blocks.contains(other) && waiting <= ticks_left) waiting = 0;
  }
  end_run(state, ability, settings);
}

void refill_on_landing(PlayerState& state, const SimSettings& settings) {
  for_each_busy(state, settings, [&](Ability ability, AbilityTimers& timers) {
    if (settings.abilities[ability].refill_on_landing)
      timers = {.running_ticks = timers.running_ticks};
  });
}

}  // namespace tallyho
