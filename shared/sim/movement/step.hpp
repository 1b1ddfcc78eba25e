// The movement step, which the server and its clients run to the same bits.
#pragma once

#include "shared/sim/movement/player_state.hpp"
#include "shared/sim/movement/sim_settings.hpp"
#include "shared/sim/movers/movers.hpp"

namespace tallyho {

/// The actuators whose movers could not push the player out of their way.
class BlockedActuators {
 public:
  bool is_full() const { return count_ == ids_.size(); }
  bool contains(ActuatorId id) const { return std::ranges::count(all(), id) > 0; }
  void add(ActuatorId id) { ids_[count_++] = id; }
  std::span<const ActuatorId> all() const { return std::span(ids_).first(count_); }

 private:
  std::array<ActuatorId, 4> ids_{};
  std::uint8_t count_ = 0;
};

struct StepResult {
  PlayerState state;
  AbilitySet fired;  ///< never `walk`
  bool teleported = false;
  Vec3 reached;  ///< where the move ended, before any teleport
  Vec3 carried;  ///< the part of the move that movers made
  BlockedActuators blocked;
};

/// One tick of one player: the same function, giving the same bits, on client and server. It meets
/// no movers.
StepResult step(const PlayerState& state, const Input& input, const SimSettings& settings,
                const World& world);

/// The same bits, sooner, for a caller that keeps a brush cache for each player. With `movers`, it
/// meets them as they are at `tick`, and leaves those that are near in the cache.
StepResult step(const PlayerState& state, const Input& input, const SimSettings& settings,
                BrushCache& brush_cache, const Movers* movers = nullptr, Tick tick = 0);

/// A step, and then what it does to the movers: those that the player blocks, and those whose
/// triggers the player touches.
StepResult step_among_movers(const PlayerState& state, const Input& input,
                             const SimSettings& settings, BrushCache& brush_cache, Movers& movers,
                             Tick tick);

/// The player's box, relative to the soles.
Box hull_of(const PlayerState& state, const SimSettings& settings);
Vec3 eye_of(const PlayerState& state, const SimSettings& settings);

/// How full the medic's charge bar is, from 0 to 1.
float charge_of(const PlayerState& state, const SimSettings& settings);

/// With the factors of the class, the skills and the abilities that are running.
float run_speed(const PlayerState& state, const SimSettings& settings);

/// The cap on horizontal speed that applies to the player now, if any does.
std::optional<float> speed_cap(const PlayerState& state, const SimSettings& settings);

/// A blast: adds `velocity`, aborts a vault, and lifts the speed limit for a while.
void knock_back(PlayerState& state, Vec3 velocity, const SimSettings& settings);

/// Puts the player down, and ends whatever ability was running.
void knock_down(PlayerState& state);

}  // namespace tallyho
