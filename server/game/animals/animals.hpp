// Foxes and chickens, as the rest of the match sees them.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "server/game/animals/animal_settings.hpp"
#include "server/level/level.hpp"
#include "shared/nav/nav_mesh.hpp"
#include "shared/sim/collision/world.hpp"
#include "shared/sim/match/event.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::game {

/// Where animals live. All three must outlive them.
struct AnimalWorld {
  const level::Level& level;
  const World& world;
  const nav::NavMesh& nav_mesh;
};

/// The only animals of a scenario. None is ever replaced, and one above the ground falls first.
struct AnimalSpawns {
  std::string file;  ///< for messages
  std::vector<level::Marker> foxes;
  std::vector<level::Marker> chickens;
};

struct FoxView {
  EntityId id = no_entity;
  Vec3 position;
  FoxState state = FoxState::wander;
  EntityId prey = no_entity;   ///< the chicken that it hunts or carries
  std::span<const Vec3> path;  ///< the corners ahead; good until the animals next change
};

struct AnimalState;

/// The foxes and chickens of one match. The same calls with the same seed give the same animals.
/// Ids count from first_fox_id and first_chicken_id, in the order of AnimalSpawns.
class Animals {
 public:
  /// As many as the settings ask for, at the level's markers; or else only the `spawns`. Throws
  /// InputError, with the file and line, when one of those is off the navmesh.
  Animals(const AnimalSettings& settings, const SimSettings& sim, const AnimalWorld& world,
          std::uint64_t seed, const std::optional<AnimalSpawns>& spawns = std::nullopt);
  Animals(Animals&&) noexcept;
  Animals& operator=(Animals&&) noexcept;
  ~Animals();

  /// A fox or a chicken, which falls from there. no_entity when that is off the navmesh, or there
  /// are too many.
  EntityId add(EntityKind kind, Vec3 position);

  /// Runs one tick. Adds chicken_caught and chicken_lost, and put_down when a chicken leaves from
  /// a player's hands. `movers` has every one, in order, and `earlier` has them a tick ago.
  void step(Events& events, std::span<const PlacedMover> movers = {},
            std::span<const PlacedMover> earlier = {});

  /// Adds every animal, by id.
  void append_entities(std::vector<Entity>& entities) const;

  int fox_count() const;
  FoxView fox(int index) const;

  /// The nearest animal that nobody holds, with no wall or door between it and a player's soles;
  /// or no_entity.
  EntityId within_reach(Vec3 soles) const;

  /// What the player holds, or no_entity.
  EntityId held_by(Slot holder) const;

  /// Adds picked_up. Does nothing when the player's hands are full or the animal is not free.
  void pick_up(Slot holder, EntityId animal, Events& events);

  // These three do nothing for a player with empty hands.

  /// Moves what the player holds along with them.
  void move_with(Slot holder, Vec3 soles, Angle yaw);

  /// Adds put_down. The animal falls from there; with no navmesh below, it goes back to where it
  /// first appeared.
  void put_down(Slot holder, Events& events);

  /// If the player holds a chicken: takes it, adds chicken_delivered and returns true.
  bool deliver(Slot holder, Team team, Events& events);

  /// Makes a fox drop the chicken that it carries.
  void shoot(EntityId fox);

 private:
  std::unique_ptr<AnimalState> state_;
};

}  // namespace tallyho::game
