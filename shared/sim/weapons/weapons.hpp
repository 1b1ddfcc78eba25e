// What a player carries, and the predicted part of using it: switching, reloading and ammunition.
// What a shot then does is the match's concern.
#pragma once

#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho {

/// None for a player who carries nothing.
Weapon weapon_in_hand(const PlayerState& state, const SimSettings& settings);

/// The weapon that an ability fires; none for one that fires none.
Weapon weapon_of(Ability ability, const PlayerState& state, const SimSettings& settings);

bool carries(const PlayerState& state, Weapon weapon, const SimSettings& settings);

/// The one that `next_weapon` changes to: the class's own in their order, and then any others.
Weapon weapon_after(Weapon weapon, const PlayerState& state, const SimSettings& settings);

int rounds_loaded(const PlayerState& state, Weapon weapon, const SimSettings& settings);
/// `unlimited_ammo` when there is no limit.
int spare_rounds(const PlayerState& state, Weapon weapon, const SimSettings& settings);
/// Whether it has any shot left, loaded or not.
bool has_ammunition(const PlayerState& state, Weapon weapon, const SimSettings& settings);

/// With the player's skills.
int cooldown_ms_of(const PlayerState& state, Weapon weapon, const SimSettings& settings);
int reload_ms_of(const PlayerState& state, Weapon weapon, const SimSettings& settings);

// ---- For `step` ----

/// Runs the timers of a switch and a reload, and answers their buttons.
void handle_weapons(PlayerState& state, Buttons freshly_pressed, const SimSettings& settings);

/// Whether the ability's weapon is drawn and loaded. The grenade ability needs neither, and draws
/// on the grenade's spare ammunition.
bool can_fire(const PlayerState& state, Ability ability, const SimSettings& settings);
void spend_round(PlayerState& state, Ability ability, const SimSettings& settings);

// ---- For the match, which counts an intervention with each ----

/// Puts it in the player's hand. One that is new to them comes loaded, with its spare ammunition.
void give_weapon(PlayerState& state, Weapon weapon, const SimSettings& settings);
void take_weapon(PlayerState& state, Weapon weapon, const SimSettings& settings);

/// Adds spare rounds up to the weapon's limit, and returns how many that was.
int give_ammunition(PlayerState& state, Weapon weapon, int rounds, const SimSettings& settings);

}  // namespace tallyho
