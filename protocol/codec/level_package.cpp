#include "protocol/codec/level_package.hpp"

#include <level_generated.h>
#include <zstd.h>

#include "protocol/codec/wire_types.hpp"
#include "shared/sim/collision/polygon.hpp"

namespace tallyho::protocol {
namespace {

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

Vault read(Checker& check, const wire::Vault& from) {
  Vault vault{check.box(check.present(from.trigger()))};
  check.each(from.zones(), max_zones, [&](const wire::LandingZone* zone) {
    vault.zones.push_back({check.box(zone->bounds()), check.number(zone->weight(), 1)});
  });
  return vault;
}

Surfaces read(Checker& check, const wire::Surfaces& from, const std::vector<Brush>& solids) {
  Surfaces surfaces;
  check.each(from.names(), max_surfaces, [&](const flatbuffers::String* name) {
    surfaces.names.push_back(Checker::line(name, max_surface_name_bytes));
  });
  const std::size_t face_count = from.faces() != nullptr ? from.faces()->size() : 0;
  std::uint32_t solid = 0;
  check.each(from.face_counts(), solids.size(), [&](std::uint16_t count) {
    const std::size_t sides = side_count(solids[solid]);
    for (int i = 0;
         i < count && check.require(count <= sides && surfaces.faces.size() < face_count); ++i) {
      const auto* face = from.faces()->Get(static_cast<std::uint32_t>(surfaces.faces.size()));
      check.require(face->side() < sides && face->surface() < surfaces.names.size());
      surfaces.faces.push_back({solid, face->side(), face->surface()});
    }
    ++solid;
  });
  return surfaces;
}

}  // namespace

std::optional<LevelContents> decode_level(ByteView bytes) {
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
  std::optional<Surfaces> surfaces;
  if (from->surfaces() != nullptr) surfaces = read(check, *from->surfaces(), geometry.solids);
  return check.result(LevelContents{std::move(geometry), std::move(surfaces)});
}

std::optional<LevelContents> unpack_level(ByteView package) {
  // Zstandard's values for "unknown" and "error" are over the limit too.
  const auto size = ZSTD_getFrameContentSize(package.data(), package.size());
  if (size > max_unpacked_bytes) return std::nullopt;
  Bytes plain(static_cast<std::size_t>(size));
  if (ZSTD_decompress(plain.data(), plain.size(), package.data(), package.size()) != size) {
    return std::nullopt;
  }
  return decode_level(plain);
}

}  // namespace tallyho::protocol
