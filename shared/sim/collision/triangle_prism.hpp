// The solids that stand for the triangles of a mesh.
#pragma once

#include <array>
#include <span>

#include "shared/sim/collision/geometry.hpp"

namespace tallyho {

constexpr float triangle_thickness = 1.0F / 16;

using TriangleCorners = std::array<Vec3, 3>;

Box box_around(const TriangleCorners& corners);

/// The triangle, thickened backwards along the axis which it most nearly faces. It then needs no
/// more planes than a flat one would, and its back meets its neighbours' without a step.
Brush prism_of(const TriangleCorners& corners);

/// The prism of each triangle of a mesh, packed together. Each side works them out for itself, to
/// the same bits. Doing that in each query instead would halve the speed of a step.
class Prisms {
 public:
  explicit Prisms(const TriangleMesh& mesh);

  const Box& bounds(std::size_t triangle) const { return prisms_[triangle].bounds; }
  std::span<const Plane> planes(std::size_t triangle) const {
    return {planes_.data() + prisms_[triangle].first_plane, prisms_[triangle].plane_count};
  }

 private:
  struct Prism {
    Box bounds;
    std::uint32_t first_plane = 0;
    std::uint32_t plane_count = 0;
  };

  std::vector<Prism> prisms_;
  std::vector<Plane> planes_;
};

}  // namespace tallyho
