#include "shared/sim/collision/triangle_prism.hpp"

#include <cmath>

#include "shared/sim/collision/polygon.hpp"

namespace tallyho {
namespace {

/// A front, a back, and a bevel for each edge as it is seen along each axis.
constexpr std::size_t max_prism_planes = 11;

/// Appends the prism's planes, but for those that face along an axis, and returns its bounds.
Box add_prism(const TriangleCorners& triangle, std::vector<Plane>& planes) {
  const std::array corners{to_double(triangle[0]), to_double(triangle[1]), to_double(triangle[2])};
  const Vec3d normal = normalized(cross(corners[1] - corners[0], corners[2] - corners[0]));
  const int facing = dominant_axis(normal);
  const float back = normal[facing] > 0 ? -triangle_thickness : triangle_thickness;
  const auto add_plane = [&](Vec3d outward, Vec3d corner) {
    planes.push_back(
        round_plane({outward, dot(outward, corner) + std::max(0.0, outward[facing] * back)}));
  };
  const auto leans_towards = [&](int axis) { return std::abs(normal[axis % 3]) > on_plane; };

  if (leans_towards(facing + 1) || leans_towards(facing + 2)) {
    add_plane(normal, corners[0]);
    add_plane(-normal, corners[0]);
  }
  for (int axis = 0; axis < 3; ++axis) {
    // Seen along such an axis it is a line, and its bevels would be its front and back.
    if (!leans_towards(axis)) continue;
    const int u = (axis + 1) % 3;
    const int v = (axis + 2) % 3;
    for (int corner = 0; corner < 3; ++corner) {
      const Vec3d edge = corners[(corner + 1) % 3] - corners[corner];
      if (edge[u] == 0 || edge[v] == 0) continue;
      const double scale =
          std::copysign(1 / std::sqrt(edge[u] * edge[u] + edge[v] * edge[v]), normal[axis]);
      Vec3d outward;
      outward[u] = edge[v] * scale;
      outward[v] = -edge[u] * scale;
      add_plane(outward, corners[corner]);
    }
  }

  Box bounds = box_around(triangle);
  (back < 0 ? bounds.min : bounds.max)[facing] += back;
  return bounds;
}

}  // namespace

Box box_around(const TriangleCorners& corners) {
  const auto [a, b, c] = corners;
  return Box{a, a}.merged({b, b}).merged({c, c});
}

Brush prism_of(const TriangleCorners& corners) {
  Brush prism;
  prism.bounds = add_prism(corners, prism.planes);
  return prism;
}

Prisms::Prisms(const TriangleMesh& mesh) {
  prisms_.reserve(mesh.triangles.size());
  // What stays unused is never touched, and so takes no memory.
  planes_.reserve(mesh.triangles.size() * max_prism_planes);
  for (const auto [a, b, c] : mesh.triangles) {
    const auto first = static_cast<std::uint32_t>(planes_.size());
    const Box bounds = add_prism({mesh.vertices[a], mesh.vertices[b], mesh.vertices[c]}, planes_);
    prisms_.push_back({bounds, first, static_cast<std::uint32_t>(planes_.size()) - first});
  }
}

}  // namespace tallyho
