// The state behind Match, for the rules alone.
#pragma once

#include <array>
#include <vector>

#include "server/game/bodies.hpp"
#include "server/game/match.hpp"
#include "server/game/mode.hpp"
#include "server/game/objects.hpp"
#include "server/game/physics/hitboxes.hpp"
#include "server/game/player_table.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::game {

/// What a player set off in one step. Its effects wait until everyone has moved, so that no slot
/// has an edge over another.
struct AbilityUse {
  Slot slot = 0;
  PlayerState state;  ///< after that step
  AbilitySet fired;
  bool pressed_use = false;
  int rewind = 0;
  Aim aim;
  int age = 0;  ///< of its command
};

/// All that the rules, in rules/, read and change.
struct MatchState {
  MatchState(const MatchSettings& rules, std::shared_ptr<const Arena> first_arena,
             std::uint64_t seed, Tick first_tick, Ruleset first_ruleset);

  MatchSettings settings;
  SimSettings earlier_sim;  ///< from before the last ChangeSettings
  std::shared_ptr<const Arena> arena;
  Ruleset ruleset;
  Random random;
  Tick tick;

  Phase phase = Phase::warm_up;
  Tick phase_end = 0;
  std::array<int, count_of<Team>> team_scores{};

  Tick level_start = 0;
  Movers movers;
  std::vector<PlacedMover> placed_movers;   ///< as of this tick, once players have moved
  std::vector<PlacedMover> earlier_movers;  ///< as of the tick before
  SeenMovers seen_movers;                   ///< by the shooter in hand

  PlayerTable players;
  Bodies bodies;
  Animals animals;
  Objects objects;
  Hud hud;
  Hitboxes player_boxes;  ///< by slot; all but spectators
  Hitboxes fox_boxes;
  std::vector<BrushCache> brush_caches;  ///< by slot; they only save time

  std::vector<AbilityUse> ability_uses;  ///< of this tick
  bool reports_shots = false;
  std::vector<ShotReport> shots;  ///< of this tick
  std::vector<Entity> entities;
  Events events;
  std::size_t events_heard = 0;  ///< by the modes
  std::vector<Credit> credits;
  std::vector<Request> requests;

  ModeOptions options;
  std::vector<std::unique_ptr<Mode>> modes;

  Tick level_tick() const { return tick - level_start; }
  WorldView world() const { return WorldView(arena->world, placed_movers); }

  /// The tick at which a duration that starts now is over.
  Tick after(int milliseconds) const { return tick + settings.sim.ticks(milliseconds); }

  /// The player's hull, in the world.
  Box box_of(const PlayerState& state) const {
    return hull_of(state, settings.sim).moved(state.position);
  }

  void emit(Event event) { events.push_back(std::move(event)); }
  void credit(const Player& player, Totals amounts) {
    if (!player.is_bot()) credits.push_back({player.slot(), std::move(amounts)});
  }

  /// Asks each mode in turn, until one refuses.
  template <typename Filter, typename... Arguments>
  bool modes_allow(Filter filter, Arguments&... arguments) {
    return std::ranges::all_of(
        modes, [&](const std::unique_ptr<Mode>& mode) { return (*mode.*filter)(arguments...); });
  }
};

}  // namespace tallyho::game
