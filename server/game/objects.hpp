// What modes put in the world: objects to carry, items to pick up, and zones to stand in.
#pragma once

#include <span>
#include <vector>

#include "shared/sim/match/entity.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::game {

class Mode;

constexpr std::size_t max_objects = entity_id_limit - first_object_id;

/// What a player must reach to touch an object or an item, from its bottom.
constexpr Box object_hull{{-16, -16, 0}, {16, 16, 48}};

struct Item {
  Weapon weapon = Weapon::none;  ///< none for health
  bool is_ammunition = false;
  int amount = 0;  ///< of health, or of rounds
  int respawn_ms = 0;
  Tick back_at = 0;  ///< until which it is away
};

struct Object {
  enum class Role : std::uint8_t { object, item, zone };

  Role role = Role::object;
  Vec3 position;
  Box reach = object_hull;  ///< from `position`
  ObjectShape shape = ObjectShape::flag;
  Team team = Team::spectator;
  Item item;
  const Mode* owner = nullptr;  ///< null for the level's own

  EntityId id = no_entity;
  std::uint32_t serial = 0;  ///< unlike the id, never used twice
  std::uint8_t warps = 0;
  EntityId carrier = no_entity;
  std::vector<Slot> contacts;  ///< the living players who were touching it last tick, by slot

  Box box() const { return reach.moved(position); }
};

class Objects {
 public:
  /// Null when there is no room. Ids go round in turn, so that an event which is yet to be heard
  /// cannot name the wrong one.
  Object* add(Object object);
  void remove(EntityId id);
  /// For a new match.
  void clear();

  /// Null when there is none. Adding or removing one moves the others.
  Object* find(EntityId id);

  /// By id.
  std::span<Object> all() { return objects_; }
  std::span<const Object> all() const { return objects_; }

 private:
  std::vector<Object> objects_;
  std::size_t next_number_ = 0;
  std::uint32_t last_serial_ = 0;
};

}  // namespace tallyho::game
