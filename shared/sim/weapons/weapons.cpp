#include "shared/sim/weapons/weapons.hpp"

#include <algorithm>
#include <cassert>

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {
namespace {

constexpr std::uint32_t bit_of(Weapon weapon) { return 1U << index_of(weapon); }
static_assert(max_weapons <= 32);

std::span<const Weapon> weapons_of(const ClassSettings& row) {
  static constexpr std::array rifle_alone{Weapon::rifle};
  if (row.weapons.empty() && row.abilities.contains(Ability::rifle)) return rifle_alone;
  return row.weapons;
}

int scaled(int milliseconds, float factor) {
  return static_cast<int>(static_cast<float>(milliseconds) * factor);
}

void change_spare(PlayerState& state, Weapon weapon, int by, const SimSettings& settings) {
  const int spare = spare_rounds(state, weapon, settings);
  if (spare == unlimited_ammo) return;
  state.inventory.ammunition[index_of(weapon)].spare_change = static_cast<std::int16_t>(
      std::clamp(spare + by, 0, max_rounds) - settings.weapons[weapon].spare_ammo);
}

/// How many rounds a reload would put in.
int room_to_load(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  const int room = state.inventory.ammunition[index_of(weapon)].rounds_fired;
  const int spare = spare_rounds(state, weapon, settings);
  return spare == unlimited_ammo ? room : std::min(room, spare);
}

void finish_reload(PlayerState& state, const SimSettings& settings) {
  const Weapon weapon = weapon_in_hand(state, settings);
  const int rounds = room_to_load(state, weapon, settings);
  state.inventory.ammunition[index_of(weapon)].rounds_fired -= static_cast<std::uint8_t>(rounds);
  change_spare(state, weapon, -rounds, settings);
}

void reload_if_due(PlayerState& state, bool is_asked, const SimSettings& settings) {
  Inventory& inventory = state.inventory;
  const Weapon weapon = weapon_in_hand(state, settings);
  if (room_to_load(state, weapon, settings) == 0 || inventory.reload_ticks > 0 ||
      inventory.switch_ticks > 0 || !(is_asked || rounds_loaded(state, weapon, settings) == 0)) {
    return;
  }
  inventory.reload_ticks = timer_for(reload_ms_of(state, weapon, settings), settings);
  if (inventory.reload_ticks == 0) finish_reload(state, settings);
}

void draw(PlayerState& state, Weapon weapon, const SimSettings& settings) {
  state.inventory.selected = weapon;
  state.inventory.reload_ticks = 0;
  state.inventory.switch_ticks = timer_for(settings.weapons[weapon].switch_ms, settings);
  reload_if_due(state, false, settings);
}

}  // namespace

Weapon weapon_in_hand(const PlayerState& state, const SimSettings& settings) {
  const Inventory& inventory = state.inventory;
  // The state may have come from a server that is not to be trusted.
  if (inventory.selected != Weapon::none && settings.weapons.has(inventory.selected))
    return inventory.selected;
  const std::span<const Weapon> own = weapons_of(settings.class_of(state));
  return own.empty() || (inventory.carried_changes & bit_of(own[0])) != 0 ? Weapon::none : own[0];
}

Weapon weapon_of(Ability ability, const PlayerState& state, const SimSettings& settings) {
  if (ability == Ability::rifle) return weapon_in_hand(state, settings);
  return ability == Ability::grenade ? Weapon::grenade : Weapon::none;
}

bool carries(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  const bool is_own = std::ranges::count(weapons_of(settings.class_of(state)), weapon) > 0;
  return weapon != Weapon::none &&
         is_own != ((state.inventory.carried_changes & bit_of(weapon)) != 0);
}

Weapon weapon_after(Weapon weapon, const PlayerState& state, const SimSettings& settings) {
  const std::span<const Weapon> own = weapons_of(settings.class_of(state));
  const auto rank = [&](Weapon one) {
    const auto found = static_cast<std::size_t>(std::ranges::find(own, one) - own.begin());
    return found < own.size() ? found : own.size() + index_of(one);
  };
  Weapon next = Weapon::none;
  std::size_t least_gap = 0;
  for (const Weapon other : settings.weapons.ids()) {
    // It wraps, so those before this one come last, and this one last of all.
    const std::size_t gap = rank(other) - rank(weapon) - 1;
    if (!carries(state, other, settings) || (next != Weapon::none && gap >= least_gap)) continue;
    next = other;
    least_gap = gap;
  }
  return next;
}

int rounds_loaded(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  return std::max(0, settings.weapons[weapon].magazine -
                         state.inventory.ammunition[index_of(weapon)].rounds_fired);
}

int spare_rounds(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  const int at_first = settings.weapons[weapon].spare_ammo;
  if (at_first == unlimited_ammo) return unlimited_ammo;
  return std::max(0, at_first + state.inventory.ammunition[index_of(weapon)].spare_change);
}

bool has_ammunition(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  return spare_rounds(state, weapon, settings) != 0 || rounds_loaded(state, weapon, settings) > 0;
}

int cooldown_ms_of(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  return scaled(settings.weapons[weapon].cooldown_ms,
                skill_factor(state, Stat::cooldown, settings));
}

int reload_ms_of(const PlayerState& state, Weapon weapon, const SimSettings& settings) {
  return scaled(settings.weapons[weapon].reload_ms, skill_factor(state, Stat::reload, settings));
}

void handle_weapons(PlayerState& state, Buttons freshly_pressed, const SimSettings& settings) {
  Inventory& inventory = state.inventory;
  constexpr Buttons own_buttons = bit_of(Button::reload) | bit_of(Button::next_weapon);
  if ((inventory.switch_ticks | inventory.reload_ticks | (freshly_pressed & own_buttons)) == 0)
    return;
  count_down(inventory.switch_ticks);
  if (inventory.reload_ticks == 1) finish_reload(state, settings);
  count_down(inventory.reload_ticks);
  if ((freshly_pressed & bit_of(Button::next_weapon)) != 0) {
    const Weapon held = weapon_in_hand(state, settings);
    if (const Weapon next = weapon_after(held, state, settings); next != held)
      draw(state, next, settings);
  }
  reload_if_due(state, (freshly_pressed & bit_of(Button::reload)) != 0, settings);
}

bool can_fire(const PlayerState& state, Ability ability, const SimSettings& settings) {
  const Weapon weapon = weapon_of(ability, state, settings);
  assert(weapon != Weapon::none);
  if (ability == Ability::rifle) {
    if (state.inventory.switch_ticks > 0 || state.inventory.reload_ticks > 0) return false;
    if (settings.weapons[weapon].magazine > 0) return rounds_loaded(state, weapon, settings) > 0;
  }
  return spare_rounds(state, weapon, settings) != 0;
}

void spend_round(PlayerState& state, Ability ability, const SimSettings& settings) {
  assert(can_fire(state, ability, settings));
  const Weapon weapon = weapon_of(ability, state, settings);
  if (ability != Ability::rifle || settings.weapons[weapon].magazine == 0)
    return change_spare(state, weapon, -1, settings);
  ++state.inventory.ammunition[index_of(weapon)].rounds_fired;
  reload_if_due(state, false, settings);
}

void give_weapon(PlayerState& state, Weapon weapon, const SimSettings& settings) {
  assert(weapon != Weapon::none && settings.weapons.has(weapon));
  if (weapon == weapon_in_hand(state, settings)) return;
  if (!carries(state, weapon, settings)) state.inventory.carried_changes ^= bit_of(weapon);
  draw(state, weapon, settings);
}

void take_weapon(PlayerState& state, Weapon weapon, const SimSettings& settings) {
  if (!carries(state, weapon, settings)) return;
  const bool was_in_hand = weapon == weapon_in_hand(state, settings);
  state.inventory.carried_changes ^= bit_of(weapon);
  state.inventory.ammunition[index_of(weapon)] = {};
  if (was_in_hand) draw(state, weapon_after(weapon, state, settings), settings);
}

int give_ammunition(PlayerState& state, Weapon weapon, int rounds, const SimSettings& settings) {
  assert(rounds >= 0);
  const WeaponSettings& row = settings.weapons[weapon];
  const int spare = spare_rounds(state, weapon, settings);
  if (spare == unlimited_ammo) return 0;
  const int room = std::max(row.max_spare_ammo, row.spare_ammo) - spare;
  const int given = std::max(0, std::min(rounds, room));
  change_spare(state, weapon, given, settings);
  reload_if_due(state, false, settings);
  return given;
}

}  // namespace tallyho
