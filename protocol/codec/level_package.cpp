#include "protocol/codec/level_package.hpp"

#include <fmt/core.h>
#include <level_generated.h>
#include <zstd.h>

#include "protocol/codec/wire_types.hpp"
#include "shared/util/error.hpp"

namespace tallyho::protocol {
namespace {

constexpr std::size_t max_solids = 1 << 20;
constexpr std::size_t max_triggers = 4096;  ///< of each kind
constexpr std::size_t max_zones = 256;      ///< of one vault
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

/// Hands each plane to one brush, so that a small package cannot unpack into a vast level.
class BrushReader {
 public:
  BrushReader(Checker& check, const flatbuffers::Vector<const wire::Plane*>* planes)
      : check_(check), planes_(planes), left_(planes != nullptr ? planes->size() : 0) {}

  Brush read(const wire::Brush* from) {
    if (!check_.require(from != nullptr && from->plane_count() <= left_)) return {};
    Brush brush{check_.box(from->bounds()), std::vector<Plane>(from->plane_count())};
    for (Plane& plane : brush.planes) {
      const wire::Plane* next = planes_->Get(planes_->size() - left_--);
      plane = {check_.vector(next->normal()), check_.number(next->distance())};
      check_.require(std::abs(length_squared(plane.normal) - 1) < 0.01F);
    }
    return brush;
  }

 private:
  Checker& check_;
  const flatbuffers::Vector<const wire::Plane*>* planes_;
  std::uint32_t left_;
};

flatbuffers::Offset<wire::Vault> write(Builder& out, const Vault& vault) {
  std::vector<wire::LandingZone> zones;
  zones.reserve(vault.zones.size());
  for (const LandingZone& zone : vault.zones) zones.emplace_back(to_wire(zone.bounds), zone.weight);
  const wire::Box trigger = to_wire(vault.trigger);
  return wire::CreateVault(out, &trigger, write_structs(out, zones));
}

Vault read(Checker& check, const wire::Vault& from) {
  Vault vault{check.box(check.present(from.trigger()))};
  check.each(from.zones(), max_zones, [&](const wire::LandingZone* zone) {
    vault.zones.push_back({check.box(zone->bounds()), check.number(zone->weight(), 1)});
  });
  return vault;
}

}  // namespace

Bytes encode_geometry(const Geometry& geometry) {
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
  const auto planes = write_structs(out, brushes.planes());
  return finish(out, wire::CreateGeometry(out, planes, write_structs(out, solids), pads,
                                          teleporters, vaults));
}

std::optional<Geometry> decode_geometry(ByteView bytes) {
  const auto* from = verified_root<wire::Geometry>(bytes);
  if (from == nullptr) return std::nullopt;
  Checker check;
  BrushReader brushes(check, from->planes());
  Geometry geometry;
  check.each(from->solids(), max_solids,
             [&](const wire::Brush* solid) { geometry.solids.push_back(brushes.read(solid)); });
  check.each(from->pads(), max_triggers, [&](const wire::Pad* pad) {
    check.require(pad->flight_ms() >= 0);
    geometry.pads.push_back({brushes.read(pad->volume()),
                             check.vector(check.present(pad->velocity())), pad->flight_ms()});
  });
  check.each(from->teleporters(), max_triggers, [&](const wire::Teleporter* gate) {
    geometry.teleporters.push_back({brushes.read(gate->volume()),
                                    check.vector(check.present(gate->destination())), gate->yaw()});
  });
  check.each(from->vaults(), max_triggers,
             [&](const wire::Vault* vault) { geometry.vaults.push_back(read(check, *vault)); });
  return check.result(std::move(geometry));
}

Bytes pack_level(const Geometry& geometry) {
  const Bytes plain = encode_geometry(geometry);
  Bytes package(ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compress(package.data(), package.size(), plain.data(), plain.size(), compression_level);
  if (ZSTD_isError(size) != 0 || size > max_package_bytes || plain.size() > max_unpacked_bytes ||
      !decode_geometry(plain)) {
    throw InputError(fmt::format(
        "the level is over what clients accept: {} MiB packed, {} MiB unpacked, {} solids, {} each "
        "of pads, teleporters and vaults, and {} landings to a vault",
        max_package_bytes >> 20, max_unpacked_bytes >> 20, max_solids, max_triggers, max_zones));
  }
  package.resize(size);
  package.shrink_to_fit();
  return package;
}

std::optional<Geometry> unpack_level(ByteView package) {
  // Zstandard's values for "unknown" and "error" are over the limit too.
  const auto size = ZSTD_getFrameContentSize(package.data(), package.size());
  if (size > max_unpacked_bytes) return std::nullopt;
  Bytes plain(size);
  if (ZSTD_decompress(plain.data(), size, package.data(), package.size()) != size) {
    return std::nullopt;
  }
  return decode_geometry(plain);
}

}  // namespace tallyho::protocol
