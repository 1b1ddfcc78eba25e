#include "protocol/codec/server/level_packer.hpp"

#include <fmt/core.h>
#include <level_generated.h>
#include <zstd.h>

#include "protocol/codec/wire_types.hpp"
#include "shared/sim/collision/solid_list.hpp"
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

  std::vector<wire::Brush> write(const std::vector<Brush>& brushes) {
    std::vector<wire::Brush> list;
    list.reserve(brushes.size());
    for (const Brush& brush : brushes) list.push_back(write(brush));
    return list;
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

auto write_contents(Builder& out, const std::vector<Brush>& solids) {
  std::vector<Contents> contents;
  if (std::ranges::any_of(solids, [](const Brush& b) { return b.contents != stops_everything; }))
    std::ranges::transform(solids, std::back_inserter(contents), &Brush::contents);
  return write_vector(out, contents);
}

flatbuffers::Offset<wire::Mesh> write(Builder& out, const TriangleMesh& mesh) {
  if (mesh.triangles.empty()) return 0;
  const auto along = [&](int axis) {
    return out.CreateVector<float>(mesh.vertices.size(),
                                   [&](std::size_t i) { return mesh.vertices[i][axis]; });
  };
  const std::array coordinates{along(0), along(1), along(2)};
  const auto corners =
      out.CreateVector<std::int32_t>(3 * mesh.triangles.size(), [&](std::size_t i) {
        const std::uint32_t before = i < 3 ? 0 : mesh.triangles[i / 3 - 1][i % 3];
        return static_cast<std::int32_t>(mesh.triangles[i / 3][i % 3] - before);
      });
  return wire::CreateMesh(out, coordinates[0], coordinates[1], coordinates[2], corners);
}

flatbuffers::Offset<wire::Actuator> write(Builder& out, BrushWriter& brushes, const Actuator& one) {
  const auto triggers = write_structs(out, brushes.write(one.triggers));
  const auto links = write_each<wire::ActuatorLink>(out, one.links, [](ActuatorLink link) {
    return wire::ActuatorLink(link.delay_ms, link.target);
  });
  return wire::CreateActuator(out, static_cast<wire::ActuatorKind>(one.kind),
                              static_cast<wire::Cycle>(one.cycle), one.travel_ms, one.wait_ms,
                              one.starts_active, one.shootable, one.crushes, one.damage, triggers,
                              links);
}

flatbuffers::Offset<wire::Mover> write(Builder& out, BrushWriter& brushes, const Mover& mover) {
  const auto solids = write_structs(out, brushes.write(mover.solids));
  const auto contents = write_contents(out, mover.solids);
  const auto path = write_each<wire::Keyframe>(out, mover.path, [](const Keyframe& keyframe) {
    return wire::Keyframe(keyframe.ms, to_wire(keyframe.offset));
  });
  return wire::CreateMover(out, mover.actuator, solids, contents, path);
}

flatbuffers::Offset<wire::Surfaces> write(Builder& out, const Surfaces& surfaces,
                                          const Geometry& geometry) {
  assert(surfaces.movers.size() <= geometry.movers.size());
  std::vector<std::uint16_t> counts;
  std::vector<wire::DrawnFace> faces;
  const auto add = [&](const std::vector<DrawnFace>& drawn, std::size_t solid_count) {
    const std::size_t first = counts.size();
    counts.resize(first + solid_count);
    for (const DrawnFace& face : drawn) {
      assert(face.solid < solid_count);
      ++counts[first + face.solid];
      faces.emplace_back(face.side, face.surface);
    }
  };
  add(surfaces.faces, geometry.solids.size());
  for (std::size_t id = 0; id < surfaces.movers.size(); ++id)
    add(surfaces.movers[id], geometry.movers[id].solids.size());
  const auto triangles = write_vector(out, surfaces.triangles);
  const auto names = out.CreateVectorOfStrings(surfaces.names);
  const auto count_list = write_vector(out, counts);
  return wire::CreateSurfaces(out, names, count_list, write_structs(out, faces), triangles);
}

/// In order, as each brush takes the next planes.
template <typename Struct, typename Items, typename Convert>
auto write_volumes(Builder& out, const Items& items, const Convert& convert) {
  std::vector<Struct> list;
  std::ranges::transform(items, std::back_inserter(list), convert);
  return write_structs(out, list);
}

}  // namespace

Bytes encode_level(const Geometry& geometry, const Surfaces* surfaces) {
  Builder out;
  BrushWriter brushes;
  const std::vector<wire::Brush> solids = brushes.write(geometry.solids);
  const auto pads = write_tables(out, geometry.pads, [&](const Pad& pad) {
    const wire::Brush volume = brushes.write(pad.volume);
    const wire::Vec3 velocity = to_wire(pad.velocity);
    return wire::CreatePad(out, &volume, &velocity, pad.flight_ms);
  });
  const auto teleporters = write_tables(out, geometry.teleporters, [&](const Teleporter& gate) {
    const wire::Brush volume = brushes.write(gate.volume);
    const wire::Vec3 destination = to_wire(gate.destination);
    return wire::CreateTeleporter(out, &volume, &destination, gate.yaw, gate.loops);
  });
  const auto vaults =
      write_tables(out, geometry.vaults, [&](const Vault& vault) { return write(out, vault); });
  const auto liquids = write_volumes<wire::Liquid>(out, geometry.liquids, [&](const Liquid& one) {
    return wire::Liquid(brushes.write(one.volume), static_cast<wire::Medium>(one.medium));
  });
  const auto ladders = write_structs(out, brushes.write(geometry.ladders));
  const auto hurt_volumes =
      write_volumes<wire::HurtVolume>(out, geometry.hurt_volumes, [&](const HurtVolume& one) {
        return wire::HurtVolume(brushes.write(one.volume), one.damage, one.interval_ms);
      });
  const auto actuators = write_tables(
      out, geometry.actuators, [&](const Actuator& one) { return write(out, brushes, one); });
  const auto movers = write_tables(out, geometry.movers,
                                   [&](const Mover& one) { return write(out, brushes, one); });
  const auto contents = write_contents(out, geometry.solids);
  const auto mesh = write(out, geometry.mesh);
  const auto surface_table = surfaces != nullptr ? write(out, *surfaces, geometry) : 0;
  const auto planes = write_structs(out, brushes.planes());
  return finish(out, wire::CreateGeometry(out, planes, write_structs(out, solids), pads,
                                          teleporters, vaults, surface_table, contents, mesh,
                                          liquids, ladders, hurt_volumes, actuators, movers));
}

bool is_plain_to_simulation_1(const Geometry& geometry) {
  return geometry.mesh.triangles.empty() &&
         std::ranges::all_of(geometry.solids, [](const Brush& solid) {
           return (solid.contents & stops_movement) != 0;
         });
}

Geometry geometry_for_simulation_1(const Geometry& geometry) {
  Geometry older{
      .pads = geometry.pads, .teleporters = geometry.teleporters, .vaults = geometry.vaults};
  const SolidList solids(geometry);
  for (SolidId id = 0; id < solids.size(); ++id) {
    if ((solids.contents(id) & stops_movement) != 0) older.solids.push_back(solids.to_brush(id));
  }
  return older;
}

Bytes pack_level(const Geometry& geometry, const Surfaces* surfaces) {
  const Bytes plain = encode_level(geometry, surfaces);
  Bytes package(ZSTD_compressBound(plain.size()));
  const std::size_t size =
      ZSTD_compress(package.data(), package.size(), plain.data(), plain.size(), compression_level);
  if (ZSTD_isError(size) != 0 || size > max_package_bytes || plain.size() > max_unpacked_bytes ||
      !decode_level(plain)) {
    throw InputError(fmt::format(
        "the level is over what clients accept: {} MiB packed, {} MiB unpacked, {} solids, {} "
        "triangles, {} liquids, {} each of pads, teleporters, vaults, ladders and hurt volumes, {} "
        "landings to a vault, and {} solids in movers",
        max_package_bytes >> 20, max_unpacked_bytes >> 20, max_solids, max_mesh_triangles,
        max_liquids, max_triggers, max_zones, max_mover_solids));
  }
  package.resize(size);
  package.shrink_to_fit();
  return package;
}

}  // namespace tallyho::protocol
