// Thrown things: packs and projectiles.
#pragma once

#include <span>
#include <vector>

#include "server/game/physics/dynamics.hpp"
#include "server/game/player.hpp"
#include "shared/sim/match/entity.hpp"

namespace tallyho::game {

/// A pack or a projectile.
struct Body {
  EntityId id = no_entity;
  EntityKind kind = EntityKind::pack;
  Weapon weapon = Weapon::none;  ///< of a projectile
  bool is_rigid = true;          ///< or else a rule moves it
  std::uint8_t generation = 0;
  PlayerRef thrower;
  float damage_factor = 1;      ///< the thrower's, at the throw
  Team team = Team::spectator;  ///< the thrower's, at the throw
  Tick thrown_at = 0;
  Motion motion;
  bool sinking = false;
  bool spent = false;  ///< set by a rule that is done with it
};

/// Every pack and projectile of a match.
class Bodies {
 public:
  /// The arena must stay until the next `reset`.
  Bodies(const MatchSettings& settings, const Arena& arena);

  /// Removes them all, and moves to another arena.
  void reset(const Arena& arena);
  /// After the settings have changed.
  void update_gravity() { dynamics_.set_gravity(settings_.sim.movement.gravity); }

  /// A pack is of no weapon. With no room left, it replaces the oldest pack, or else the oldest
  /// projectile.
  Body& add(Weapon weapon, const Player& thrower, const Motion& start, Tick now);

  /// Takes a body out of physics. From then on its motion is the caller's.
  void freeze(Body& body);

  /// `earlier` has the level's movers as they were a tick ago.
  void step(const WorldView& level, std::span<const PlacedMover> earlier);
  void remove_spent();

  /// By id.
  std::span<Body> all() { return bodies_; }
  std::span<const Body> all() const { return bodies_; }

 private:
  const BodySettings& settings_of(Weapon weapon) const;
  void ride_movers(Body& body, const WorldView& level, std::span<const PlacedMover> earlier);

  const MatchSettings& settings_;
  Dynamics dynamics_;
  std::vector<Body> bodies_;
  std::vector<std::uint8_t> generations_;
};

}  // namespace tallyho::game
