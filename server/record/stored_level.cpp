#include "server/record/stored_level.hpp"

#include <algorithm>

#include "protocol/codec/level_package.hpp"
#include "server/level/limits.hpp"
#include "server/record/decoder.hpp"
#include "server/record/encoder.hpp"

namespace tallyho::record {
namespace {

/// The work on a brush goes as the square of its planes, and bevels make those several times its
/// faces.
constexpr std::size_t max_plane_effort = 20 * level::max_brush_effort;

bool is_affordable(const std::vector<Brush>& brushes) {
  std::size_t effort = 0;
  for (const Brush& brush : brushes) effort += brush.planes.size() * brush.planes.size();
  return brushes.size() <= level::max_shapes && effort <= max_plane_effort;
}

Geometry read_geometry(Decoder& decoder) {
  auto geometry = protocol::unpack_level(decoder.read<ByteView>());
  if (!geometry) throw InputError("its level is damaged");
  return std::move(*geometry);
}

}  // namespace

Bytes store_level(const game::Arena& arena) {
  const Bytes geometry = protocol::pack_level(arena.world.geometry());
  const Bytes hazards = protocol::pack_level({.solids = arena.as_read.hurt_volumes});
  Bytes bytes;
  encode(bytes, arena.as_read, ByteView(geometry), ByteView(hazards));
  return bytes;
}

level::Level restore_level(ByteView bytes) {
  Decoder decoder(bytes);
  auto level = decoder.read<level::Level>();
  level.file = "its level";
  level.geometry = read_geometry(decoder);
  level.hurt_volumes = read_geometry(decoder).solids;
  const std::size_t most =
      std::max({level.spawns.size(), level.hurt_volumes.size(), level.coops.size(),
                level.foxes.size(), level.chickens.size(), level.dens.size()});
  require(most <= level::max_of_a_kind && is_affordable(level.geometry.solids) &&
              is_affordable(level.hurt_volumes),
          "its level holds too much");
  return level;
}

}  // namespace tallyho::record
