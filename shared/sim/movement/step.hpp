// The movement step, which the server and its clients run to the same bits.
#pragma once

#include "shared/sim/collision/brush_cache.hpp"
#include "shared/sim/movement/player_state.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho {

/// Goes up whenever a change makes `step` give other bits. Both sides must have the same.
constexpr int simulation_version = 1;

struct StepResult {
  PlayerState state;
  AbilitySet fired;  ///< never `walk`
  bool teleported = false;
};

/// One tick of one player: the same function, giving the same bits, on client and server.
StepResult step(const PlayerState& state, const Input& input, const SimSettings& settings,
                const World& world);

/// The same bits, sooner, for a caller that keeps a brush cache for each player.
StepResult step(const PlayerState& state, const Input& input, const SimSettings& settings,
                BrushCache& brush_cache);

/// The player's box, relative to the soles.
Box hull_of(const PlayerState& state, const SimSettings& settings);
Vec3 eye_of(const PlayerState& state, const SimSettings& settings);

/// How full the medic's charge bar is, from 0 to 1.
float charge_of(const PlayerState& state, const SimSettings& settings);

/// The cap on horizontal speed that applies to the player now, if any does.
std::optional<float> speed_cap(const PlayerState& state, const SimSettings& settings);

/// A blast: adds `velocity`, aborts a vault, and lifts the speed limit for a while.
void knock_back(PlayerState& state, Vec3 velocity, const SimSettings& settings);

/// Puts the player down, and ends whatever ability was running.
void knock_down(PlayerState& state);

}  // namespace tallyho
