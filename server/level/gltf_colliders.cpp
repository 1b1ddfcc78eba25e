#include "server/level/gltf_colliders.hpp"

#include <cmath>

#include "shared/util/text.hpp"

namespace tallyho::level {
namespace {

using tinygltf::Value;

double number_in(const Value& value, double absent) {
  return value.IsNumber() ? value.GetNumberAsDouble() : absent;
}

std::vector<Vec3d> box_points(const Value& size) {
  Vec3d half{0.5, 0.5, 0.5};
  for (int axis = 0; axis < 3 && size.ArrayLen() == 3; ++axis)
    half[axis] = number_in(size.Get(axis), 1) / 2;
  std::vector<Vec3d> points;
  points.reserve(8);
  for (int i = 0; i < 8; ++i)
    points.push_back(
        {i & 1 ? half.x : -half.x, i & 2 ? half.y : -half.y, i & 4 ? half.z : -half.z});
  return points;
}

/// One end of a round shape that stands along Y: a ring at `y`, and perhaps a dome beyond it.
void add_round_end(std::vector<Vec3d>& points, double y, double radius, double dome_height) {
  constexpr int sides = 12;
  for (const int latitude : {0, 30, 60}) {
    for (int side = 0; side < sides; ++side) {
      const Vec3d way =
          to_double(direction_of(from_degrees(360.0 * side / sides), from_degrees(-latitude)));
      points.push_back({way.x * radius, y + way.z * dome_height, way.y * radius});
    }
    if (dome_height == 0) return;
  }
  points.push_back({0, y + dome_height, 0});
}

/// An older capsule has one radius, and its domes count towards its height.
std::vector<Vec3d> round_points(std::string_view type, const Value& sizes) {
  const double radius = number_in(member(sizes, "radius"), 0.5);
  const double top = number_in(member(sizes, "radiusTop"), radius);
  const double bottom = number_in(member(sizes, "radiusBottom"), radius);
  double height = type == "sphere" ? 0 : number_in(member(sizes, "height"), 2);
  if (type == "capsule" && !member(sizes, "radiusTop").IsNumber())
    height = std::max(height - 2 * radius, 0.0);
  const double dome = type == "cylinder" ? 0 : 1;
  std::vector<Vec3d> points;
  add_round_end(points, height / 2, top, dome * top);
  add_round_end(points, -height / 2, bottom, -dome * bottom);
  return points;
}

}  // namespace

std::optional<Collider> collider_of(const tinygltf::Model& model, const tinygltf::Node& node,
                                    Source& source) {
  const Value& body = extension(node.extensions, "OMI_physics_body");
  std::optional<int> index = index_in(member(member(body, "collider"), "shape"));
  // Godot 4.1 and 4.2 name the shape in an extension of its own.
  if (!index) index = index_in(member(extension(node.extensions, "OMI_physics_shape"), "shape"));
  Collider collider{.is_trigger = !index};
  if (!index) index = index_in(member(member(body, "trigger"), "shape"));
  if (!index) return std::nullopt;

  const Value& shapes = member(extension(model.extensions, "OMI_physics_shape"), "shapes");
  if (*index < 0 || static_cast<std::size_t>(*index) >= shapes.ArrayLen())
    source.fail(0, fmt::format("it refers to shape {}, but has {}", *index, shapes.ArrayLen()));
  const Value& shape = shapes.Get(*index);
  const std::string type = member(shape, "type").Get<std::string>();
  const Value& sizes = member(shape, type).IsObject() ? member(shape, type) : shape;
  if (type == "box") {
    collider.points = box_points(member(sizes, "size"));
  } else if (type == "sphere" || type == "capsule" || type == "cylinder") {
    collider.points = round_points(type, sizes);
  } else if (type == "convex" || type == "hull" || type == "trimesh") {
    collider.mesh = index_in(member(sizes, "mesh")).value_or(-1);
    collider.is_convex = type != "trimesh";
  } else {
    source.warn(0,
                fmt::format("the node {} has a collider of the unknown type {}, which is left out",
                            quote(node.name), quote(type)));
    return std::nullopt;
  }
  return collider;
}

}  // namespace tallyho::level
