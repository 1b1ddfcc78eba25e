#include "server/level/solids.hpp"

#include <algorithm>
#include <array>

namespace tallyho::level {
namespace {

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
  for (const auto& [brush, material] : entity.shapes) {
    if (material == Material::lava) level.hurt_volumes.push_back(brush);
    if (material != Material::solid) continue;
    level.bounds = solids.empty() ? brush.bounds : level.bounds.merged(brush.bounds);
    solids.push_back(brush);
  }
}

}  // namespace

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
}

}  // namespace tallyho::level
