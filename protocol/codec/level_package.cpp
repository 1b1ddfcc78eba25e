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

using BrushList = flatbuffers::Vector<const wire::Brush*>;

/// `left` is how many more such brushes the level may have, since tables can share a list.
std::vector<Brush> read(Checker& check, BrushReader& brushes, const BrushList* from,
                        std::size_t& left) {
  std::vector<Brush> list;
  check.each(from, left, [&](const wire::Brush* brush) { list.push_back(brushes.read(brush)); });
  left -= list.size();
  return list;
}

void read_contents(Checker& check, const flatbuffers::Vector<std::uint8_t>* from,
                   std::vector<Brush>& solids) {
  auto solid = solids.begin();
  check.each(from, solids.size(), [&](Contents contents) { solid++->contents = contents; });
}

TriangleMesh read(Checker& check, const wire::Mesh& from) {
  const auto *x = from.x(), *y = from.y(), *z = from.z();
  const auto* corners = from.corners();
  if (!check.require(x != nullptr && y != nullptr && z != nullptr && corners != nullptr &&
                     x->size() == y->size() && x->size() == z->size() &&
                     x->size() <= corners->size() && corners->size() % 3 == 0 &&
                     corners->size() / 3 <= max_mesh_triangles)) {
    return {};
  }
  TriangleMesh mesh;
  mesh.vertices.reserve(x->size());
  for (std::uint32_t i = 0; i < x->size(); ++i)
    mesh.vertices.push_back(check.vector({x->Get(i), y->Get(i), z->Get(i)}));
  mesh.triangles.reserve(corners->size() / 3);
  std::array<std::uint32_t, 3> triangle{};
  for (std::uint32_t i = 0; i < corners->size(); ++i) {
    triangle[i % 3] += static_cast<std::uint32_t>(corners->Get(i));
    if (!check.require(triangle[i % 3] < x->size())) return {};
    if (i % 3 == 2) mesh.triangles.push_back(triangle);
  }
  return mesh;
}

int read_duration(Checker& check, int milliseconds) {
  return check.require(milliseconds >= 0 && milliseconds <= max_mover_ms) ? milliseconds : 0;
}

int read_damage(Checker& check, int damage) {
  return check.require(damage >= -lethal_damage && damage <= lethal_damage) ? damage : 0;
}

void read_volumes(Checker& check, BrushReader& brushes, const wire::Geometry& from,
                  Geometry& geometry) {
  check.each(from.liquids(), max_liquids, [&](const wire::Liquid* liquid) {
    const auto medium = static_cast<Medium>(liquid->medium());
    // One that only a newer server knows is swum in as water is.
    geometry.liquids.push_back(
        {brushes.read(&liquid->volume()), is_liquid(medium) ? medium : Medium::water});
  });
  std::size_t ladders_left = max_triggers;
  geometry.ladders = read(check, brushes, from.ladders(), ladders_left);
  check.each(from.hurt_volumes(), max_triggers, [&](const wire::HurtVolume* hurt) {
    geometry.hurt_volumes.push_back({brushes.read(&hurt->volume()),
                                     read_damage(check, hurt->damage()),
                                     read_duration(check, hurt->interval_ms())});
  });
}

void read_actuators(Checker& check, BrushReader& brushes, const wire::Geometry& from,
                    Geometry& geometry) {
  std::size_t triggers_left = max_actuator_triggers;
  check.each(from.actuators(), max_actuators, [&](const wire::Actuator* one) {
    Actuator actuator{.kind = static_cast<ActuatorKind>(one->kind()),
                      .cycle = static_cast<Cycle>(one->cycle()),
                      .travel_ms = read_duration(check, one->travel_ms()),
                      .wait_ms = read_duration(check, one->wait_ms()),
                      .starts_active = one->starts_active(),
                      .shootable = one->shootable(),
                      .crushes = one->crushes(),
                      .damage = read_damage(check, one->damage()),
                      .triggers = read(check, brushes, one->triggers(), triggers_left)};
    check.each(one->links(), max_links, [&](const wire::ActuatorLink* link) {
      check.require(link->target() < from.actuators()->size());
      actuator.links.push_back({link->target(), read_duration(check, link->delay_ms())});
    });
    geometry.actuators.push_back(std::move(actuator));
  });
}

void read_movers(Checker& check, BrushReader& brushes, const wire::Geometry& from,
                 Geometry& geometry) {
  std::size_t solids_left = max_mover_solids;
  check.each(from.movers(), max_movers, [&](const wire::Mover* one) {
    Mover mover{one->actuator(), read(check, brushes, one->solids(), solids_left)};
    read_contents(check, one->contents(), mover.solids);
    check.each(one->path(), max_keyframes, [&](const wire::Keyframe* keyframe) {
      mover.path.push_back(
          {read_duration(check, keyframe->ms()), check.vector(keyframe->offset())});
    });
    check.require(mover.actuator < geometry.actuators.size() && !mover.solids.empty() &&
                  !mover.path.empty() && std::ranges::is_sorted(mover.path, {}, &Keyframe::ms));
    geometry.movers.push_back(std::move(mover));
  });
}

/// Hands each count to one solid, and each face to one count.
class FaceReader {
 public:
  FaceReader(Checker& check, const wire::Surfaces& from, std::size_t name_count)
      : check_(check), from_(from), name_count_(name_count) {}

  std::vector<DrawnFace> read(const std::vector<Brush>& solids) {
    std::vector<DrawnFace> faces;
    for (std::uint32_t solid = 0; solid < solids.size() && counts_read_ < size(from_.face_counts());
         ++solid) {
      const std::size_t sides = side_count(solids[solid]);
      const std::size_t count = from_.face_counts()->Get(counts_read_++);
      if (!check_.require(count <= sides && count <= size(from_.faces()) - faces_read_)) break;
      for (std::size_t i = 0; i < count; ++i) {
        const wire::DrawnFace* face = from_.faces()->Get(faces_read_++);
        check_.require(face->side() < sides && face->surface() < name_count_);
        faces.push_back({solid, face->side(), face->surface()});
      }
    }
    return faces;
  }

  bool has_read_all() const { return counts_read_ == size(from_.face_counts()); }

 private:
  static std::uint32_t size(const auto* list) { return list != nullptr ? list->size() : 0; }

  Checker& check_;
  const wire::Surfaces& from_;
  std::size_t name_count_;
  std::uint32_t counts_read_ = 0;
  std::uint32_t faces_read_ = 0;
};

Surfaces read(Checker& check, const wire::Surfaces& from, const Geometry& geometry) {
  Surfaces surfaces;
  check.each(from.names(), max_surfaces, [&](const flatbuffers::String* name) {
    surfaces.names.push_back(Checker::line(name, max_surface_name_bytes));
  });
  FaceReader faces(check, from, surfaces.names.size());
  surfaces.faces = faces.read(geometry.solids);
  for (const Mover& mover : geometry.movers) surfaces.movers.push_back(faces.read(mover.solids));
  check.require(faces.has_read_all());
  check.each(from.triangles(), geometry.mesh.triangles.size(), [&](SurfaceId surface) {
    check.require(surface == no_surface || surface < surfaces.names.size());
    surfaces.triangles.push_back(surface);
  });
  surfaces.triangles.resize(geometry.mesh.triangles.size(), no_surface);
  return surfaces;
}

}  // namespace

std::optional<LevelContents> decode_level(ByteView bytes) {
  const auto* from = verified_root<wire::Geometry>(bytes);
  if (from == nullptr) return std::nullopt;
  Checker check;
  BrushReader brushes(check, from->planes());
  std::size_t solids_left = max_solids;
  Geometry geometry{read(check, brushes, from->solids(), solids_left)};
  read_contents(check, from->contents(), geometry.solids);
  check.each(from->pads(), max_triggers, [&](const wire::Pad* pad) {
    check.require(pad->flight_ms() >= 0);
    geometry.pads.push_back({brushes.read(pad->volume()),
                             check.vector(check.present(pad->velocity())), pad->flight_ms()});
  });
  check.each(from->teleporters(), max_triggers, [&](const wire::Teleporter* gate) {
    geometry.teleporters.push_back({brushes.read(gate->volume()),
                                    check.vector(check.present(gate->destination())), gate->yaw(),
                                    gate->loops()});
  });
  check.each(from->vaults(), max_triggers,
             [&](const wire::Vault* vault) { geometry.vaults.push_back(read(check, *vault)); });
  if (from->mesh() != nullptr) geometry.mesh = read(check, *from->mesh());
  read_volumes(check, brushes, *from, geometry);
  read_actuators(check, brushes, *from, geometry);
  read_movers(check, brushes, *from, geometry);
  std::optional<Surfaces> surfaces;
  if (from->surfaces() != nullptr) surfaces = read(check, *from->surfaces(), geometry);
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
