// The part of a level that movement depends on, and that clients are sent.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "shared/sim/enums.hpp"
#include "shared/sim/math/angle.hpp"
#include "shared/sim/math/box.hpp"

namespace tallyho {

/// No coordinate of a level lies further from the origin. At this distance a float still resolves
/// 1/128 of a unit.
constexpr float world_extent = 65536;

/// The points p with dot(normal, p) <= distance are inside. The normal has unit length.
struct Plane {
  Vec3 normal;
  float distance = 0;

  friend bool operator==(const Plane&, const Plane&) = default;
};

/// What a solid stops, as bits. A query has a mask of them, and meets the solids that have any.
using Contents = std::uint8_t;

constexpr Contents stops_movement = 1;  ///< of players, animals and packs
constexpr Contents stops_shots = 2;     ///< and grenades, and their blasts
constexpr Contents stops_sight = 4;
constexpr Contents stops_everything = stops_movement | stops_shots | stops_sight;

/// A convex solid: what is left of `bounds` after each plane has cut it, so a box has no planes.
/// Planes include the bevels that keep a swept box from catching on air beside a slanted edge.
struct Brush {
  Box bounds;
  std::vector<Plane> planes;
  Contents contents = stops_everything;  ///< of no meaning in a volume

  friend bool operator==(const Brush&, const Brush&) = default;
};

/// Triangles that stop everything, from both sides.
struct TriangleMesh {
  std::vector<Vec3> vertices;
  /// Anticlockwise, seen from the front.
  std::vector<std::array<std::uint32_t, 3>> triangles;

  friend bool operator==(const TriangleMesh&, const TriangleMesh&) = default;
};

struct Pad {
  Brush volume;
  Vec3 velocity;
  int flight_ms = 0;  ///< until a player lands, past the pad's target; 0 when it has none

  friend bool operator==(const Pad&, const Pad&) = default;
};

struct Teleporter {
  Brush volume;
  Vec3 destination;  ///< of the soles, with room to stand
  Angle yaw = 0;
  /// Teleporters lead from its exit back to it, so none takes a player who has yet to step clear.
  bool loops = false;

  friend bool operator==(const Teleporter&, const Teleporter&) = default;
};

struct LandingZone {
  Box bounds;
  float weight = 0.5F;  ///< 0 lands at the near edge, 1 at the far one

  friend bool operator==(const LandingZone&, const LandingZone&) = default;
};

struct Vault {
  Box trigger;
  std::vector<LandingZone> zones;  ///< tried in order

  friend bool operator==(const Vault&, const Vault&) = default;
};

struct Liquid {
  Brush volume;
  Medium medium = Medium::water;  ///< water, slime or lava

  friend bool operator==(const Liquid&, const Liquid&) = default;
};

/// No player survives this much.
constexpr int lethal_damage = 10000;

struct HurtVolume {
  Brush volume;
  int damage = lethal_damage;  ///< a negative one heals
  int interval_ms = 100;       ///< between one dose and the next

  friend bool operator==(const HurtVolume&, const HurtVolume&) = default;
};

/// Indices into Geometry::movers and Geometry::actuators.
using MoverId = std::uint16_t;
using ActuatorId = std::uint16_t;

constexpr MoverId no_mover = 0xFFFF;

constexpr std::size_t max_movers = 1024;
constexpr std::size_t max_actuators = 1024;
constexpr std::size_t max_keyframes = 1024;  ///< of one mover
constexpr std::size_t max_links = 256;       ///< of one actuator
/// Of a travel, a wait or a delay.
constexpr int max_mover_ms = 3'600'000;

struct ActuatorLink {
  ActuatorId target = 0;
  int delay_ms = 0;

  friend bool operator==(const ActuatorLink&, const ActuatorLink&) = default;
};

/// Times the movers that go as one, such as the halves of a door. A trigger is one with no mover.
struct Actuator {
  ActuatorKind kind = ActuatorKind::door;
  Cycle cycle = Cycle::returns;
  int travel_ms = 0;  ///< from rest to the far end, or once round a loop
  int wait_ms = 0;    ///< at the far end
  bool starts_active = false;
  bool shootable = false;       ///< a shot or a blast at one of its movers activates it
  bool crushes = false;         ///< when it is blocked it presses on, where another would turn back
  int damage = 0;               ///< to a player who blocks it, in each 50 ms
  std::vector<Brush> triggers;  ///< a living player who touches one activates it
  /// All that it activates as it sets off. Chains are already followed: links go no further.
  std::vector<ActuatorLink> links;

  friend bool operator==(const Actuator&, const Actuator&) = default;
};

struct Keyframe {
  int ms = 0;  ///< into its actuator's travel
  Vec3 offset;

  friend bool operator==(const Keyframe&, const Keyframe&) = default;
};

/// Solids that slide along a path, and never turn.
struct Mover {
  ActuatorId actuator = 0;
  std::vector<Brush> solids;  ///< at an offset of zero; at least one
  /// At least one, in order of time. It goes straight from each to the next, and waits at the last.
  std::vector<Keyframe> path;

  friend bool operator==(const Mover&, const Mover&) = default;
};

/// The part of a level that clients are sent, as it is, so that both sides hold the same bits.
struct Geometry {
  std::vector<Brush> solids;
  std::vector<Pad> pads;
  std::vector<Teleporter> teleporters;
  std::vector<Vault> vaults;
  TriangleMesh mesh;
  std::vector<Liquid> liquids;
  std::vector<Brush> ladders;  ///< a player who touches one can climb
  std::vector<HurtVolume> hurt_volumes;
  std::vector<Actuator> actuators;
  std::vector<Mover> movers;

  friend bool operator==(const Geometry&, const Geometry&) = default;
};

}  // namespace tallyho
