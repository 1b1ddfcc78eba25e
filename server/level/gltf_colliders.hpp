// The colliders that Godot writes into a glTF, as OMI_physics_body and OMI_physics_shape.
#pragma once

#include <optional>
#include <vector>

#include "server/level/gltf_file.hpp"

namespace tallyho::level {

/// In its node's space: a mesh, or else the convex hull of some points.
struct Collider {
  bool is_trigger = false;
  std::optional<int> mesh;
  bool is_convex = true;
  std::vector<Vec3d> points;
};

/// Nothing when the node has none, or with a warning when its shape is of an unknown type.
std::optional<Collider> collider_of(const tinygltf::Model& model, const tinygltf::Node& node,
                                    Source& source);

}  // namespace tallyho::level
