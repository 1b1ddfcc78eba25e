#include "protocol/codec/server/level_packer.hpp"

#include <fmt/core.h>
#include <level_generated.h>
#include <zstd.h>

#include "protocol/codec/wire_types.hpp"
#include "shared/util/error.hpp"

namespace tallyho::protocol {
namespace {

constexpr int compression_level = 3;

class BrushWriter {
 public:
  wire::Brush write(const Brush& brush) {
    for (const Plane& plane : brush.planes)
      planes_.emplace_back(to_wire(plane.normal), plane.distance);
    return {to_wire(brush.bounds), static_cast<std::uint32_t>(brush.planes.size())};
  }

  const std::vector<wire::Plane>& planes() const { return planes_; }

 private:
  std::vector<wire::Plane> planes_;
};

flatbuffers::Offset<wire::Vault> write(Builder& out, const Vault& vault) {
  std::vector<wire::LandingZone> zones;
  zones.reserve(vault.zones.size());
  for (const LandingZone& zone : vault.zones) zones.emplace_back(to_wire(zone.bounds), zone.weight);
  const wire::Box trigger = to_wire(vault.trigger);
  return wire::CreateVault(out, &trigger, write_structs(out, zones));
}

flatbuffers::Offset<wire::Surfaces> write(Builder& out, const Surfaces& surfaces,
                                          std::size_t solid_count) {
  std::vector<std::uint16_t> counts(solid_count);
  std::vector<wire::DrawnFace> faces;
  faces.reserve(surfaces.faces.size());
  for (const DrawnFace& face : surfaces.faces) {
    assert(face.solid < solid_count);
    ++counts[face.solid];
    faces.emplace_back(face.side, face.surface);
  }
  const auto names = out.CreateVectorOfStrings(surfaces.names);
  const auto count_list = write_vector(out, counts);
  return wire::CreateSurfaces(out, names, count_list, write_structs(out, faces));
}

}  // namespace

Bytes encode_level(const Geometry& geometry, const Surfaces* surfaces) {
  Builder out;
  BrushWriter brushes;
  std::vector<wire::Brush> solids;
  solids.reserve(geometry.solids.size());
  for (const Brush& solid : geometry.solids) solids.push_back(brushes.write(solid));
  const auto pads = write_tables(out, geometry.pads, [&](const Pad& pad) {
    const wire::Brush volume = brushes.write(pad.volume);
    const wire::Vec3 velocity = to_wire(pad.velocity);
    return wire::CreatePad(out, &volume, &velocity, pad.flight_ms);
  });
  const auto teleporters = write_tables(out, geometry.teleporters, [&](const Teleporter& gate) {
    const wire::Brush volume = brushes.write(gate.volume);
    const wire::Vec3 destination = to_wire(gate.destination);
    return wire::CreateTeleporter(out, &volume, &destination, gate.yaw);
  });
  const auto vaults =
      write_tables(out, geometry.vaults, [&](const Vault& vault) { return write(out, vault); });
  const auto surface_table =
      surfaces != nullptr ? write(out, *surfaces, geometry.solids.size()) : 0;
  const auto planes = write_structs(out, brushes.planes());
  return finish(out, wire::CreateGeometry(out, planes, write_structs(out, solids), pads,
                                          teleporters, vaults, surface_table));
}

Bytes pack_level(const Geometry& geometry, const Surfaces* surfaces) {
  const Bytes plain = encode_level(geometry, surfaces);
  Bytes package(ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compress(package.data(), package.size(), plain.data(), plain.size(), compression_level);
  if (ZSTD_isError(size) != 0 || size > max_package_bytes || plain.size() > max_unpacked_bytes ||
      !decode_level(plain)) {
    throw InputError(fmt::format(
        "the level is over what clients accept: {} MiB packed, {} MiB unpacked, {} solids, {} each "
        "of pads, teleporters and vaults, and {} landings to a vault",
        max_package_bytes >> 20, max_unpacked_bytes >> 20, max_solids, max_triggers, max_zones));
  }
  package.resize(size);
  package.shrink_to_fit();
  return package;
}

}  // namespace tallyho::protocol
