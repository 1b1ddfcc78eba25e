// Entities, as the server lists them and clients show them.
#pragma once

#include "shared/sim/match/match_info.hpp"

namespace tallyho {

/// Each kind has a range of its own, and hands out its lowest free id.
using EntityId = std::uint16_t;

constexpr EntityId first_body_id = max_slots;  ///< packs and projectiles
constexpr EntityId first_fox_id = 2048;
constexpr EntityId first_chicken_id = 4096;
/// Objects, items and zones. A client of the first release takes no id from here on.
constexpr EntityId first_object_id = 16384;
constexpr EntityId entity_id_limit = first_object_id + 1024;
constexpr EntityId no_entity = 0xFFFF;

/// What a shot must hit, relative to the fox's position.
constexpr Box fox_hull{{-16, -16, 0}, {16, 16, 28}};

/// What changes from tick to tick.
struct Pose {
  Vec3 position;  ///< the centre of a pack or a projectile; the bottom of anything else
  Angle yaw = 0;
  Angle pitch = 0;
  bool on_ground = false;
  bool crouched = false;
  bool flying = false;
  bool vaulting = false;
  bool firing = false;  ///< the weapon in hand is cooling down from a shot
};

/// What changes seldom.
struct Status {
  EntityKind kind = EntityKind::player;
  std::uint8_t generation = 0;  ///< moves when the id passes to another entity
  std::uint8_t warps = 0;  ///< moves with each teleport or respawn: do not interpolate across it
  Team team = Team::spectator;   ///< of a player, a thrower or an object
  std::uint8_t health = 0;       ///< of a player; 0 is down
  std::uint8_t state = 0;        ///< as EntityKind says
  EntityId link = no_entity;     ///< what a player or a fox carries, or who carries this
  Weapon weapon = Weapon::none;  ///< in a player's hand

  friend bool operator==(const Status&, const Status&) = default;
};

/// Something in the world, as others see it.
struct Entity {
  EntityId id = no_entity;
  Status status;
  Pose pose;
};

}  // namespace tallyho
