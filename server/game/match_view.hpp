// A match as those who only read it see it: the network, the log and the monitor.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "server/game/animals/animals.hpp"
#include "server/game/arena.hpp"
#include "server/game/hud.hpp"
#include "server/game/match_settings.hpp"
#include "server/game/player.hpp"
#include "server/game/ruleset.hpp"
#include "shared/sim/match/event.hpp"
#include "shared/sim/movers/movers.hpp"

namespace tallyho::game {

/// A Match is one. So is a recording that is being played to spectators.
class MatchView {
 public:
  virtual ~MatchView() = default;

  /// The last tick that was run. It only ever goes up.
  virtual Tick tick() const = 0;
  virtual Phase phase() const = 0;
  /// When the phase runs out; empty in warm-up.
  virtual std::optional<Tick> phase_end() const = 0;
  virtual int team_score(Team team) const = 0;
  virtual const MatchSettings& settings() const = 0;
  virtual const std::shared_ptr<const Arena>& arena() const = 0;
  virtual const Ruleset& ruleset() const = 0;

  /// Those who have joined, by slot.
  virtual std::span<const Player> players() const = 0;
  /// Null for a free slot.
  virtual const Player* player(Slot slot) const = 0;
  /// The most that the player can have.
  virtual int max_health(const Player& player) const = 0;

  /// Everything but spectators, by id, as the last tick left it.
  virtual std::span<const Entity> entities() const = 0;
  virtual const Animals& animals() const = 0;
  /// By id.
  virtual std::span<const HudEntry> hud() const = 0;

  /// The ticks since the level began, by which its movers go.
  virtual Tick level_tick() const = 0;
  virtual const Movers& movers() const = 0;
  /// The level with every mover, as the last tick left them.
  virtual WorldView world() const = 0;

  /// All that has happened since they were last cleared.
  virtual const Events& events() const = 0;
};

}  // namespace tallyho::game
