// The interface between the core rules and a game mode. A plugin is a mode that runs beside
// another.
#pragma once

#include <memory>
#include <vector>

#include "server/game/player.hpp"
#include "server/level/level.hpp"
#include "shared/sim/match/event.hpp"
#include "shared/sim/match/hazard.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::game {

struct MatchState;

/// What a mode asks of the core. Where a match's modes differ, any that departs from these decides.
struct ModeOptions {
  bool animals = false;    ///< the level's
  bool items = false;      ///< the level's
  bool team_score = true;  ///< what a player scores, their team scores too
};

/// Harm that is about to be done.
struct Damage {
  Player& victim;
  Player* attacker = nullptr;  ///< null for the level
  int amount = 0;
  Weapon weapon = Weapon::none;
  Hazard hazard = Hazard::none;
};

/// It lasts for one match, and changes that through the rules. Any call may change any player, but
/// none adds or removes one.
class Mode {
 public:
  virtual ~Mode() = default;

  virtual ModeOptions options() const = 0;

  /// The level is ready, and nobody has spawned yet.
  virtual void start() {}
  /// In every phase, once players have moved and fired.
  virtual void tick() {}

  virtual bool hears(EventType /*type*/) const { return false; }
  /// In order, before the command that caused it is over.
  virtual void on_event(const Event& /*event*/) {}
  virtual void on_message(Player& /*sender*/, int /*kind*/, ByteView /*data*/) {}
  virtual void on_settings_changed() {}

  // Each of these may change its subject, or refuse it by returning false.
  virtual bool allow_damage(Damage& /*damage*/) { return true; }
  virtual bool allow_spawn(Player& /*player*/, level::Marker& /*point*/) { return true; }
  virtual bool allow_chat(Player& /*speaker*/, std::string& /*text*/, bool /*team_only*/) {
    return true;
  }
};

/// For the match's ruleset: its mode, and then its plugins.
std::vector<std::unique_ptr<Mode>> make_modes(MatchState& match);

}  // namespace tallyho::game
