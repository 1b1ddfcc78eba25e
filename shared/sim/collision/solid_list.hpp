// Brushes and the triangles of a mesh, as one numbered list of solids.
#pragma once

#include <span>

#include "shared/sim/collision/triangle_prism.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {

/// An index into a SolidList.
using SolidId = std::uint32_t;

constexpr SolidId no_solid = 0xFFFFFFFF;

/// The brushes come first. It is a view, so what it is made of must outlive it.
class SolidList {
 public:
  explicit SolidList(std::span<const Brush> brushes) : brushes_(brushes) {}
  /// Those that never move.
  explicit SolidList(const Geometry& geometry)
      : brushes_(geometry.solids),
        vertices_(geometry.mesh.vertices),
        triangles_(geometry.mesh.triangles) {}

  SolidId size() const { return static_cast<SolidId>(brushes_.size() + triangles_.size()); }
  bool is_brush(SolidId id) const { return id < brushes_.size(); }

  const Brush& brush(SolidId id) const { return brushes_[id]; }
  TriangleCorners corners(SolidId id) const {
    const auto [a, b, c] = triangles_[id - brushes_.size()];
    return {vertices_[a], vertices_[b], vertices_[c]};
  }

  Contents contents(SolidId id) const {
    return is_brush(id) ? brush(id).contents : stops_everything;
  }

  /// A triangle's may be a little too large.
  Box bounds(SolidId id) const {
    return is_brush(id) ? brush(id).bounds
                        : TrianglePrism::box_around(corners(id)).grown(triangle_thickness);
  }

  /// A copy, for work that is done once.
  Brush to_brush(SolidId id) const {
    return is_brush(id) ? brush(id) : TrianglePrism(corners(id)).to_brush();
  }

  void prefetch(SolidId id) const {
    is_brush(id) ? tallyho::prefetch(brush(id))
                 : tallyho::prefetch(triangles_[id - brushes_.size()]);
  }

 private:
  std::span<const Brush> brushes_;
  std::span<const Vec3> vertices_;
  std::span<const std::array<std::uint32_t, 3>> triangles_;
};

}  // namespace tallyho
