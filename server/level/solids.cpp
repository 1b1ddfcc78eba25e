#include <algorithm>
#include <array>
#include <set>

#include "server/level/build.hpp"

namespace tallyho::level {
namespace {

constexpr int not_in_deathmatch_flag = 2048;

/// The id of the group or layer that holds the entity. The default layer's is empty.
std::string_view holder_of(const SourceEntity& entity) {
  const std::string_view group = entity.text("_tb_group");
  return group.empty() ? entity.text("_tb_layer") : group;
}

bool is_unexported_layer(const SourceEntity& entity) {
  return entity.text("_tb_layer_omit_from_export") == "1";
}

/// The ids of layers that are not exported, and of the groups within them at any depth.
std::set<std::string, std::less<>> unexported_holders(Source& source) {
  std::multimap<std::string_view, std::string_view> groups_within;
  std::vector<std::string_view> pending;
  for (const SourceEntity& entity : source.entities()) {
    const std::string_view id = entity.text("_tb_id");
    if (is_unexported_layer(entity)) pending.push_back(id);
    if (entity.text("_tb_type") == "_tb_group") groups_within.emplace(holder_of(entity), id);
  }
  std::set<std::string, std::less<>> holders;
  while (!pending.empty()) {
    const std::string_view id = pending.back();
    pending.pop_back();
    if (!holders.emplace(id).second) continue;
    for (auto [group, end] = groups_within.equal_range(id); group != end; ++group) {
      pending.push_back(group->second);
    }
  }
  return holders;
}

/// The func_ classes that only mark out a space.
constexpr auto passable_classes = std::to_array<std::string_view>(
    {"func_areaportal", "func_bomb_target", "func_buyzone", "func_detail_illusionary",
     "func_friction", "func_hostage_rescue", "func_illusionary", "func_illusionary_visblocker",
     "func_killbox", "func_ladder", "func_monsterclip", "func_mortar_field", "func_tankcontrols",
     "func_vault_landing", "func_viscluster", "func_water"});

/// Frozen where they were drawn, these would shut off parts of the level.
constexpr auto moving_classes = std::to_array<std::string_view>(
    {"func_door", "func_door_rotating", "func_door_secret", "func_pendulum", "func_rotating",
     "func_train", "momentary_door", "rotate_object"});

bool is_moving_class(std::string_view name) { return std::ranges::count(moving_classes, name) > 0; }

/// A lift is drawn at the top of its travel.
void lower_lift(Source& source, SourceEntity& lift, const Box& bounds) {
  constexpr double usual_lip = 8;
  double travel = source.number(lift, "height", 0);
  if (travel == 0) travel = bounds.size().z - source.number(lift, "lip", usual_lip);
  source.require_in_world({0, 0, bounds.min.z - travel}, lift.line);
  source.require_in_world({0, 0, bounds.max.z - travel}, lift.line);

  const Vec3 drop = to_float({0, 0, -travel});
  for (Shape& shape : lift.shapes) {
    shape.brush.bounds = shape.brush.bounds.moved(drop);
    for (Plane& plane : shape.brush.planes) plane.distance += dot(plane.normal, drop);
  }
  source.warn(lift, "does not move, and stays lowered");
}

void add_shapes(const SourceEntity& entity, Level& level) {
  std::vector<Brush>& solids = level.geometry.solids;
  for (const auto& [brush, material, faces] : entity.shapes) {
    if (material == Material::lava) level.geometry.hurt_volumes.push_back({brush});
    if (material != Material::solid) continue;
    level.bounds = solids.empty() ? brush.bounds : level.bounds.merged(brush.bounds);
    for (const DrawnFace& face : faces) {
      level.surfaces.faces.push_back(
          {static_cast<std::uint32_t>(solids.size()), face.side, face.surface});
    }
    solids.push_back(brush);
  }
}

/// Only those that a solid has, and so none of a trigger's or a liquid's.
void name_surfaces(const Source& source, Surfaces& surfaces) {
  std::vector<std::optional<SurfaceId>> renumbered(source.surface_names().size());
  for (DrawnFace& face : surfaces.faces) {
    std::optional<SurfaceId>& id = renumbered[face.surface];
    if (!id) {
      id = static_cast<SurfaceId>(surfaces.names.size());
      surfaces.names.push_back(source.surface_names()[face.surface]);
    }
    face.surface = *id;
  }
}

}  // namespace

void drop_omitted_entities(Source& source) {
  const auto holders = unexported_holders(source);
  std::erase_if(source.entities(), [&](const SourceEntity& entity) {
    if (entity.text("_tb_type") == "_tb_layer") return is_unexported_layer(entity);
    if (holders.contains(holder_of(entity))) return true;
    return entity.class_name() != "worldspawn" && entity.has_flag(not_in_deathmatch_flag);
  });
}

bool is_solid_class(std::string_view class_name) {
  if (is_moving_class(class_name)) return false;
  if (class_name.starts_with("func_")) return std::ranges::count(passable_classes, class_name) == 0;
  return class_name == "worldspawn" || class_name == "script_mover";
}

void add_solids(Source& source, Level& level) {
  for (SourceEntity& entity : source.entities()) {
    const std::optional<Box> bounds = entity.bounds();
    if (!bounds) continue;
    const std::string_view name = entity.class_name();
    if (name.empty()) source.warn(entity, "has no classname, and is left out");
    if (is_moving_class(name)) source.warn(entity, "does not move, and is left out");
    if (name == "func_plat") lower_lift(source, entity, *bounds);
    if (is_solid_class(name)) add_shapes(entity, level);
  }
  name_surfaces(source, level.surfaces);
}

}  // namespace tallyho::level
