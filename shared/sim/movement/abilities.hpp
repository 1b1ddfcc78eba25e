// The timers that all abilities share, and each ability's effect on its user. For `step`.
#pragma once

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {

void run_ability_timers(PlayerState& state, const SimSettings& settings);

/// For the two that fire weapons, it is their weapon's.
int cooldown_ms_of(const PlayerState& state, Ability ability, const SimSettings& settings);

/// By class and skill. Whoever has a weapon in hand can fire it.
bool has_ability(const PlayerState& state, Ability ability, const SimSettings& settings);

/// Whether the player has the ability, and no timer or lack of uses or rounds holds it back.
bool is_ready(const PlayerState& state, Ability ability, const SimSettings& settings);

/// Fires at most one ability for each button, and returns those that fired.
AbilitySet fire_abilities(MoveContext& move, Buttons freshly_pressed);

/// Ends a running ability early: its cooldown starts, and those that were waiting for it go free.
void cut_short(PlayerState& state, Ability ability, const SimSettings& settings);

void refill_on_landing(PlayerState& state, const SimSettings& settings);

/// If the ability's own condition holds, gives it its effect and returns true. Otherwise it changes
/// nothing. Timers are not its concern.
bool try_ability(MoveContext& move, Ability ability);

/// Where a player at `feet` with the level unit vector `facing` would come down in `zone`, before
/// that is settled onto the ground; nothing when the player's ray misses the zone.
std::optional<Vec3> vault_landing(const Box& trigger, const LandingZone& zone, Vec3 feet,
                                  Vec3 facing);

/// Lays out the arc of a vault from where the player stands, if there is a clear one.
bool try_vault(MoveContext& move);

/// One tick along the arc. The last one ends on the ground.
void follow_vault(MoveContext& move);

/// Leaves the player to ordinary physics, from wherever the vault has got to.
void abort_vault(PlayerState& state, const SimSettings& settings);

}  // namespace tallyho
