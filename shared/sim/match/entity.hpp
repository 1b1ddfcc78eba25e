// Entities, as the server lists them and clients show them.
#pragma once

#include "shared/sim/match/match_info.hpp"

namespace tallyho {

/// Each kind has a range of its own, and hands out its lowest free id.
using EntityId = std::uint16_t;

constexpr EntityId first_body_id = max_slots;  ///< packs and grenades
constexpr EntityId first_fox_id = 2048;
constexpr EntityId first_chicken_id = 4096;
constexpr EntityId entity_id_limit = 16384;
constexpr EntityId no_entity = 0xFFFF;

/// What a shot must hit, relative to the fox's position.
constexpr Box fox_hull{{-16, -16, 0}, {16, 16, 28}};

/// What changes from tick to tick.
struct Pose {
  Vec3 position;  ///< the soles of a player or animal; the centre of a pack or grenade
  Angle yaw = 0;
  Angle pitch = 0;
  bool on_ground = false;
  bool crouched = false;
  bool flying = false;
  bool vaulting = false;
  bool firing = false;  ///< the rifle is cooling down from a shot
};

/// What changes seldom.
struct Status {
  EntityKind kind = EntityKind::player;
  std::uint8_t generation = 0;  ///< moves when the id passes to another entity
  std::uint8_t warps = 0;  ///< moves with each teleport or respawn: do not interpolate across it
  Team team = Team::spectator;  ///< of a player or a thrower
  std::uint8_t health = 0;      ///< of a player; 0 is down
  /// A player's PlayerClass, a fox's FoxState, a chicken's stage from 0, or 1 for a sinking pack.
  std::uint8_t state = 0;
  EntityId link = no_entity;  ///< what a player or fox carries, or who holds a chicken or held fox

  friend bool operator==(const Status&, const Status&) = default;
};

/// Something in the world, as others see it.
struct Entity {
  EntityId id = no_entity;
  Status status;
  Pose pose;
};

}  // namespace tallyho
