#pragma once

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {

/// Where a player at `feet` with the level unit vector `facing` would come down in `zone`, before
/// that is settled onto the ground; nothing when the player's ray misses the zone.
std::optional<Vec3> vault_landing(const Box& trigger, const LandingZone& zone, Vec3 feet,
                                  Vec3 facing);

/// Lays out the arc of a vault from where the player stands, if there is a clear one.
bool try_vault(Mover& mover);

/// One tick along the arc. The last one ends on the ground.
void follow_vault(Mover& mover);

/// Leaves the player to ordinary physics, from wherever the vault has got to.
void abort_vault(PlayerState& state, const SimSettings& settings);

}  // namespace tallyho
