// The exported functions that describe the level, and trace through it.
#include "client-stub/c_api/exports/boundary.hpp"
#include "client-stub/c_api/structs.hpp"
#include "protocol/crypto/primitives.hpp"

namespace tallyho::c_api {
namespace {

tallyho_level level_of(const client::Client& client, const Space& space) {
  const std::vector<Brush>& solids = client.loaded_level()->world.geometry().solids;
  Box bounds = solids.empty() ? Box{} : solids.front().bounds;
  for (const Brush& solid : solids) bounds = bounds.merged(solid.bounds);
  const auto [min, max] = space.box_out(bounds);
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
                       return list(*mesh, space, out);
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
  return answer_from_mesh(client, triangles, capacity, count,
                          [](const client::LevelMesh& mesh, const Space& space, const auto& out) {
                            return out.fill(mesh.triangles.size(), [&](std::size_t i) {
                              return to_c(mesh.triangles[i], space);
                            });
                          });
}

tallyho_result tallyho_get_surfaces(tallyho_client client, tallyho_surface* surfaces,
                                    uint32_t capacity, uint32_t* count) {
  return answer_from_mesh(client, surfaces, capacity, count,
                          [](const client::LevelMesh& mesh, const Space&, const auto& out) {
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

tallyho_result tallyho_trace_ray(tallyho_client client, const tallyho_vec3* from,
                                 const tallyho_vec3* to, tallyho_trace* trace) {
  const tallyho_vec3 point{};
  return tallyho_trace_box(client, from, to, &point, &point, trace);
}

tallyho_result tallyho_trace_box(tallyho_client client, const tallyho_vec3* from,
                                 const tallyho_vec3* to, const tallyho_vec3* min,
                                 const tallyho_vec3* max, tallyho_trace* trace) {
  return with_client(client, [&](const FrameClient& frames, const Space& space) -> Outcome {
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

    const auto [swept, surface] =
        client::sweep_surfaces(level->world, level->surfaces, *hull, *start, *end);
    write_struct<tallyho_trace>({.fraction = swept.fraction,
                                 .end = space.vector_out(swept.end),
                                 .normal = space.direction_out(swept.normal),
                                 .started_solid = swept.started_solid,
                                 .surface = surface.value_or(TALLYHO_NO_SURFACE)},
                                trace, *size);
    return TALLYHO_OK;
  });
}
