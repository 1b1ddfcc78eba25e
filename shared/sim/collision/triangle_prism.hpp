// The solid that stands for a triangle of a mesh.
#pragma once

#include <array>
#include <cmath>

#include "shared/sim/collision/polygon.hpp"

namespace tallyho {

constexpr float triangle_thickness = 1.0F / 16;

using TriangleCorners = std::array<Vec3, 3>;

/// A triangle that is thickened backwards along the axis which it most nearly faces. It then needs
/// no more planes than a flat one would, and its back meets its neighbours' without a step.
///
/// Its planes are worked out as they are asked for, since most queries are settled by the first.
/// They are rounded to floats, so that `to_brush` gives a solid that collides to the same bits.
class TrianglePrism {
 public:
  explicit TrianglePrism(const TriangleCorners& corners)
      : corners_{to_double(corners[0]), to_double(corners[1]), to_double(corners[2])},
        area_(cross(corners_[1] - corners_[0], corners_[2] - corners_[0])),
        axis_(dominant_axis(area_)),
        back_(area_[axis_] > 0 ? -triangle_thickness : triangle_thickness),
        bounds_(box_around(corners)) {
    (back_ < 0 ? bounds_.min : bounds_.max)[axis_] += back_;
  }

  static Box box_around(const TriangleCorners& corners) {
    const auto [a, b, c] = corners;
    return Box{a, a}.merged({b, b}).merged({c, c});
  }

  const Box& bounds() const { return bounds_; }

  /// Whether `test` holds for its front, its back, and the bevels of its edges, in that order.
  /// Those that face along an axis are left to the bounds.
  bool all_planes(const auto& test) const {
    const Vec3d normal = normalized(area_);
    const auto is_slanted = [&](int from_axis) {
      return std::abs(normal[(axis_ + from_axis) % 3]) > on_plane;
    };
    const bool has_planes = is_slanted(1) || is_slanted(2);
    if (has_planes && (!test(plane_along(normal)) || !test(plane_along(-normal)))) return false;
    for (int axis = 0; axis < 3; ++axis) {
      // Seen along such an axis it is a line, and its bevels would be its front and back.
      if (std::abs(normal[axis]) <= on_plane) continue;
      const int u = (axis + 1) % 3;
      const int v = (axis + 2) % 3;
      for (int corner = 0; corner < 3; ++corner) {
        const Vec3d edge = corners_[(corner + 1) % 3] - corners_[corner];
        if (edge[u] == 0 || edge[v] == 0) continue;
        const double scale =
            std::copysign(1 / std::sqrt(edge[u] * edge[u] + edge[v] * edge[v]), normal[axis]);
        Vec3d outward;
        outward[u] = edge[v] * scale;
        outward[v] = -edge[u] * scale;
        if (!test(plane_along(outward))) return false;
      }
    }
    return true;
  }

  Brush to_brush() const {
    Brush brush{bounds_};
    all_planes([&brush](const Plane& plane) {
      brush.planes.push_back(plane);
      return true;
    });
    return brush;
  }

 private:
  /// The one with that normal which touches the prism.
  Plane plane_along(Vec3d normal) const {
    const double furthest =
        std::max({dot(normal, corners_[0]), dot(normal, corners_[1]), dot(normal, corners_[2])});
    return round_plane({normal, furthest + std::max(0.0, normal[axis_] * back_)});
  }

  std::array<Vec3d, 3> corners_;
  Vec3d area_;  ///< along its normal
  int axis_;
  float back_;  ///< how far along the axis its back lies
  Box bounds_;
};

}  // namespace tallyho
