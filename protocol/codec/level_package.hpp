// A level's collision data and surfaces, as they are sent to clients.
#pragma once

#include <optional>

#include "shared/sim/collision/geometry.hpp"
#include "shared/sim/collision/surfaces.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::protocol {

/// Together these bound what a server can make a client allocate.
constexpr std::size_t max_package_bytes = std::size_t{32} << 20;
constexpr std::size_t max_unpacked_bytes = std::size_t{128} << 20;
constexpr std::size_t max_solids = 1 << 20;
constexpr std::size_t max_triggers = 4096;  ///< of each kind
constexpr std::size_t max_zones = 256;      ///< of one vault
constexpr std::size_t max_mesh_triangles = 1 << 19;
constexpr std::size_t max_liquids = 1 << 16;
/// Of all movers together, and of all actuators together.
constexpr std::size_t max_mover_solids = 1 << 16;
constexpr std::size_t max_actuator_triggers = 1 << 14;

struct LevelContents {
  Geometry geometry;
  std::optional<Surfaces> surfaces;  ///< a server of the first release sends none
};

/// The bits that were packed; nothing when the package is malformed or over a limit.
std::optional<LevelContents> unpack_level(ByteView package);

/// The same, without the compression.
std::optional<LevelContents> decode_level(ByteView bytes);

}  // namespace tallyho::protocol
