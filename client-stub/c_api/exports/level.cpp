// The exported functions that describe the level, and trace through it.
#include "client-stub/c_api/exports/boundary.hpp"
#include "client-stub/c_api/structs.hpp"
#include "protocol/crypto/primitives.hpp"

namespace tallyho::c_api {
namespace {

tallyho_level level_of(const client::Client& client, const Space& space) {
  const Geometry& geometry = client.loaded_level()->world.geometry();
  std::optional<Box> bounds;
  if (!geometry.solids.empty()) bounds = bounds_of(geometry.solids);
  for (const Vec3 vertex : geometry.mesh.vertices)
    bounds = bounds.value_or(Box{vertex, vertex}).merged({vertex, vertex});
  const auto [min, max] = space.box_out(bounds.value_or(Box{}));
  tallyho_level level{.min = min, .max = max};
  copy_text(level.hash, crypto::to_hex(client.level().hash));
  copy_text(level.name, client.level().name);
  return level;
}

tallyho_triangle to_c(const client::MeshTriangle& triangle, const Space& space) {
  const auto& [a, b, c] = triangle.corners;
  return {.surface = triangle.surface,
          .a = space.vector_out(a),
          .b = space.vector_out(space.mirrors() ? c : b),
          .c = space.vector_out(space.mirrors() ? b : c),
          .normal = space.direction_out(triangle.normal)};
}

tallyho_surface to_c(const client::MeshSurface& surface) {
  tallyho_surface result{.first_triangle = static_cast<std::uint32_t>(surface.first_triangle),
                         .triangle_count = static_cast<std::uint32_t>(surface.triangle_count)};
  copy_text(result.name, surface.name);
  return result;
}

tallyho_mover to_c(const ShownMovers& movers, MoverId id, const Geometry& geometry,
                   const Space& space) {
  const PlacedMover& mover = movers.all()[id];
  const auto [min, max] = space.box_out(mover.bounds);
  return {.kind = static_cast<std::uint32_t>(geometry.actuators[geometry.movers[id].actuator].kind),
          .offset = space.vector_out(mover.offset),
          .velocity = space.vector_out(movers.velocity_of(id)),
          .min = min,
          .max = max};
}

/// The index among the volumes of the first liquid.
std::size_t first_liquid(const client::Client& client) {
  const Geometry& geometry = client.loaded_level()->world.geometry();
  return client.level().coops.size() + geometry.vaults.size() + geometry.pads.size() +
         geometry.teleporters.size();
}

static_assert(TALLYHO_VOLUME_LAVA - TALLYHO_VOLUME_WATER ==
              TALLYHO_MEDIUM_LAVA - TALLYHO_MEDIUM_WATER);

std::vector<tallyho_volume> volumes_of(const client::Client& client, const Space& space) {
  std::vector<tallyho_volume> volumes;
  const auto add = [&](std::uint32_t kind, const Box& box) -> tallyho_volume& {
    const auto [min, max] = space.box_out(box);
    return volumes.emplace_back(tallyho_volume{.kind = kind, .min = min, .max = max});
  };
  const Geometry& geometry = client.loaded_level()->world.geometry();
  for (const Coop& coop : client.level().coops)
    add(TALLYHO_VOLUME_COOP, coop.bounds).team = side_to_c(coop.team);
  for (const Vault& vault : geometry.vaults) {
    const Box& landing = vault.zones.empty() ? vault.trigger : vault.zones.front().bounds;
    add(TALLYHO_VOLUME_VAULT, vault.trigger).destination = space.vector_out(landing.centre());
  }
  for (const Pad& pad : geometry.pads)
    add(TALLYHO_VOLUME_PAD, pad.volume.bounds).velocity = space.vector_out(pad.velocity);
  for (const Teleporter& gate : geometry.teleporters) {
    tallyho_volume& volume = add(TALLYHO_VOLUME_TELEPORTER, gate.volume.bounds);
    volume.destination = space.vector_out(gate.destination);
    volume.yaw = space.yaw_out(gate.yaw);
  }
  assert(volumes.size() == first_liquid(client));
  for (const auto& [volume, medium] : geometry.liquids) {
    add(static_cast<std::uint32_t>(medium) - TALLYHO_MEDIUM_WATER + TALLYHO_VOLUME_WATER,
        volume.bounds);
  }
  for (const Brush& ladder : geometry.ladders) add(TALLYHO_VOLUME_LADDER, ladder.bounds);
  return volumes;
}

/// As answer_list, for a part of the level's mesh.
template <typename Struct, typename List>
tallyho_result answer_from_mesh(tallyho_client client, Struct* items, std::uint32_t capacity,
                                std::uint32_t* count, const List& list) {
  return answer_list(client, items, capacity, count,
                     [&](FrameClient& frames, const Space& space, const auto& out) -> Outcome {
                       if (!frames.client().loaded_level()) return TALLYHO_NONE;
                       const client::LevelMesh* mesh = frames.mesh();
                       if (mesh == nullptr)
                         return environment_failure("the server's level is too intricate to draw");
                       return list(frames.client(), *mesh, space, out);
                     });
}

/// `choose` is given the client and its mesh, and returns a list of triangles or null.
template <typename Choose>
tallyho_result answer_triangles(tallyho_client handle, tallyho_triangle* triangles,
                                std::uint32_t capacity, std::uint32_t* count,
                                const Choose& choose) {
  return answer_from_mesh(handle, triangles, capacity, count,
                          [&](const client::Client& client, const client::LevelMesh& mesh,
                              const Space& space, const auto& out) -> tallyho_result {
                            const client::Triangles* all = choose(client, mesh);
                            if (all == nullptr) return TALLYHO_NONE;
                            return out.fill(all->size(),
                                            [&](std::size_t i) { return to_c((*all)[i], space); });
                          });
}

/// Far enough for any ray across the world, and near enough for its arithmetic.
constexpr float max_trace_coordinate = 16 * world_extent;

Result<Vec3> point_in(const tallyho_vec3* point, const char* name, const Space& space) {
  if (point == nullptr) return null_argument(name);
  const Vec3 units = space.vector_in(*point);
  if (Box{}.grown(max_trace_coordinate).contains(units)) return units;
  return input_failure(std::string(name) +
                       " is not finite, or is over 1048576 units from the origin");
}

Result<Box> hull_in(const tallyho_vec3* min, const tallyho_vec3* max, const Space& space) {
  if (min == nullptr && max == nullptr) return Box{};
  const auto first = point_in(min, "min", space);
  if (!first) return Failure(first.error());
  const auto second = point_in(max, "max", space);
  if (!second) return Failure(second.error());
  if (min->x > max->x || min->y > max->y || min->z > max->z)
    return input_failure("min is over max");
  return Box{*first, *first}.merged({*second, *second});
}

}  // namespace
}  // namespace tallyho::c_api

using namespace tallyho;
using namespace tallyho::c_api;

tallyho_result tallyho_get_level(tallyho_client client, tallyho_level* level) {
  return answer(client, level, [](const FrameClient& frames, const Space& space) {
    return frames.client().loaded_level() ? std::optional(level_of(frames.client(), space))
                                          : std::nullopt;
  });
}

tallyho_result tallyho_get_triangles(tallyho_client client, tallyho_triangle* triangles,
                                     uint32_t capacity, uint32_t* count) {
  return answer_triangles(
      client, triangles, capacity, count,
      [](const client::Client&, const client::LevelMesh& mesh) { return &mesh.triangles; });
}

tallyho_result tallyho_get_mover_triangles(tallyho_client client, uint32_t mover,
                                           tallyho_triangle* triangles, uint32_t capacity,
                                           uint32_t* count) {
  return answer_triangles(client, triangles, capacity, count,
                          [&](const client::Client&, const client::LevelMesh& mesh) {
                            return mover < mesh.movers.size() ? &mesh.movers[mover] : nullptr;
                          });
}

tallyho_result tallyho_get_liquid_triangles(tallyho_client client, uint32_t volume,
                                            tallyho_triangle* triangles, uint32_t capacity,
                                            uint32_t* count) {
  return answer_triangles(client, triangles, capacity, count,
                          [&](const client::Client& own, const client::LevelMesh& mesh) {
                            const std::size_t first = first_liquid(own);
                            return volume >= first && volume - first < mesh.liquids.size()
                                       ? &mesh.liquids[volume - first]
                                       : nullptr;
                          });
}

tallyho_result tallyho_get_surfaces(tallyho_client client, tallyho_surface* surfaces,
                                    uint32_t capacity, uint32_t* count) {
  return answer_from_mesh(
      client, surfaces, capacity, count,
      [](const client::Client&, const client::LevelMesh& mesh, const Space&, const auto& out) {
        return out.fill(mesh.surfaces.size(),
                        [&](std::size_t i) { return to_c(mesh.surfaces[i]); });
      });
}

tallyho_result tallyho_get_volumes(tallyho_client client, tallyho_volume* volumes,
                                   uint32_t capacity, uint32_t* count) {
  return answer_list(client, volumes, capacity, count,
                     [](const FrameClient& frames, const Space& space, const auto& out) -> Outcome {
                       if (!frames.client().loaded_level()) return TALLYHO_NONE;
                       const std::vector<tallyho_volume> all = volumes_of(frames.client(), space);
                       return out.fill(all.size(), [&](std::size_t i) { return all[i]; });
                     });
}

tallyho_result tallyho_get_movers(tallyho_client client, tallyho_mover* movers, uint32_t capacity,
                                  uint32_t* count) {
  return answer_list(client, movers, capacity, count,
                     [](const FrameClient& frames, const Space& space, const auto& out) -> Outcome {
                       if (!frames.playing()) return TALLYHO_NONE;
                       const Geometry& geometry = frames.client().loaded_level()->world.geometry();
                       return out.fill(frames.movers().all().size(), [&](std::size_t i) {
                         return to_c(frames.movers(), static_cast<MoverId>(i), geometry, space);
                       });
                     });
}

tallyho_result tallyho_get_liquid_at(tallyho_client client, const tallyho_vec3* point,
                                     uint32_t* medium) {
  return with_client(client, [&](const FrameClient& frames, const Space& space) -> Outcome {
    if (medium == nullptr) return null_argument("medium");
    *medium = TALLYHO_MEDIUM_AIR;
    const auto at = point_in(point, "point", space);
    if (!at) return Failure(at.error());
    const auto& level = frames.client().loaded_level();
    if (!level) return TALLYHO_NONE;
    *medium = static_cast<std::uint32_t>(level->world.liquid_at(*at));
    return TALLYHO_OK;
  });
}

tallyho_result tallyho_trace_ray(tallyho_client client, const tallyho_vec3* from,
                                 const tallyho_vec3* to, tallyho_trace* trace) {
  const tallyho_vec3 point{};
  return tallyho_trace_box(client, from, to, &point, &point, trace);
}

tallyho_result tallyho_trace_box(tallyho_client client, const tallyho_vec3* from,
                                 const tallyho_vec3* to, const tallyho_vec3* min,
                                 const tallyho_vec3* max, tallyho_trace* trace) {
  if (min == nullptr) return with_client(client, [](auto&&...) { return null_argument("min"); });
  return tallyho_trace_against(client, TALLYHO_STOPS_MOVEMENT, from, to, min, max, trace);
}

static_assert(TALLYHO_STOPS_MOVEMENT == stops_movement && TALLYHO_STOPS_SHOTS == stops_shots &&
              TALLYHO_STOPS_SIGHT == stops_sight);
static_assert(TALLYHO_NO_MOVER == no_mover && TALLYHO_NO_SURFACE == no_surface);

tallyho_result tallyho_trace_against(tallyho_client client, uint32_t stops,
                                     const tallyho_vec3* from, const tallyho_vec3* to,
                                     const tallyho_vec3* min, const tallyho_vec3* max,
                                     tallyho_trace* trace) {
  return with_client(client, [&](const FrameClient& frames, const Space& space) -> Outcome {
    const auto mask = static_cast<Contents>(stops & stops_everything);
    if (mask == 0) return input_failure("stops has none of TALLYHO_STOPS_*");
    const auto start = point_in(from, "from", space);
    if (!start) return Failure(start.error());
    const auto end = point_in(to, "to", space);
    if (!end) return Failure(end.error());
    const auto hull = hull_in(min, max, space);
    if (!hull) return Failure(hull.error());
    const auto size = size_of(trace);
    if (!size) return Failure(size.error());
    const auto& level = frames.client().loaded_level();
    if (!level) return TALLYHO_NONE;

    const WorldView view(level->world,
                         frames.playing() ? frames.movers().all() : std::span<const PlacedMover>());
    const auto [swept, surface] =
        client::sweep_surfaces(view, level->surfaces, *hull, *start, *end, mask);
    write_struct<tallyho_trace>({.fraction = swept.fraction,
                                 .end = space.vector_out(swept.end),
                                 .normal = space.direction_out(swept.normal),
                                 .started_solid = swept.started_solid,
                                 .surface = surface,
                                 .mover = swept.mover},
                                trace, *size);
    return TALLYHO_OK;
  });
}
