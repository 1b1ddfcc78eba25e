// A player, as the match knows one.
#pragma once

#include "shared/sim/match/match_info.hpp"
#include "shared/sim/match/totals.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::game {

/// Names a player for later. Once they have left it matches nobody, not even whoever takes the
/// slot.
struct PlayerRef {
  Slot slot = 0;
  std::uint64_t serial = 0;  ///< from 1
};

/// The `respawn_at` of a player whose client is loading the level, and of a bot that is yet to
/// start. No match runs so long.
constexpr Tick when_ready = Tick{1} << 48;

/// Far beyond any real score, and far from overflowing.
constexpr int max_score = 1 << 28;

struct Player {
  Standing standing;
  /// Only a step may change this without counting an intervention, or the client mispredicts.
  PlayerState state;
  Interventions interventions;
  int health = 0;

  std::uint64_t serial = 0;  ///< new with each session
  std::uint8_t generation = 0;
  std::uint8_t warps = 0;
  Spawns spawns;

  int wounds = 0;        ///< health lost to enemies, and not yet healed
  PlayerRef last_enemy;  ///< who last hurt the player in this life
  int credited_packs = 0;

  Tick respawn_at = 0;
  Tick regenerate_at = 0;
  Tick free_change_until = 0;
  Tick chat_rested_at = 0;  ///< when the player may send a whole burst again
  Tick harmed_at = 0;       ///< when the level last hurt or healed the player; 0 if it never has

  /// Of Movers::changes, those that the player's own steps made, and so their client foresaw.
  std::uint32_t mover_changes = 0;

  AccountValues values;       ///< that scripts keep
  bool lacks_values = false;  ///< the stored ones have yet to come, and must not be written over
  std::optional<Vec3> goal;   ///< where a script wants the player to go

  Slot slot() const { return standing.slot; }
  Team team() const { return standing.team; }
  PlayerRef ref() const { return {slot(), serial}; }
  bool is_alive() const { return state.life == Life::alive; }
  bool is_in_world() const { return state.life != Life::spectating; }
  bool is_loading() const { return respawn_at == when_ready; }
  bool is_bot() const { return standing.bot; }
  bool is_medic() const { return state.player_class == PlayerClass::medic; }

  void count_spawn(Intervention cause) {
    spawns = {static_cast<std::uint8_t>(spawns.count + 1), state.yaw};
    count(cause);
  }

  /// Goes with every change to `state` that is not a step.
  void count(Intervention cause) {
    ++interventions.count;
    interventions.latest = cause;
  }
};

}  // namespace tallyho::game
