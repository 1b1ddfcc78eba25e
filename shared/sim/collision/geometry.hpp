// The part of a level that movement depends on, and that clients are sent.
#pragma once

#include <vector>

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

/// A convex solid: what is left of `bounds` after each plane has cut it, so a box has no planes.
/// Planes include the bevels that keep a swept box from catching on air beside a slanted edge.
struct Brush {
  Box bounds;
  std::vector<Plane> planes;

  friend bool operator==(const Brush&, const Brush&) = default;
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

/// The part of a level that movement depends on. The server sends it to each client as it is, so
/// that both hold the same bits.
struct Geometry {
  std::vector<Brush> solids;
  std::vector<Pad> pads;
  std::vector<Teleporter> teleporters;
  std::vector<Vault> vaults;

  friend bool operator==(const Geometry&, const Geometry&) = default;
};

}  // namespace tallyho
