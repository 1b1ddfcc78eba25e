// Brushes and the triangles of a mesh, as one numbered list of solids.
#pragma once

#include <cassert>
#include <span>

#include "shared/sim/collision/polygon.hpp"
#include "shared/sim/collision/triangle_prism.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {

/// An index into a SolidList.
using SolidId = std::uint32_t;

constexpr SolidId no_solid = 0xFFFFFFFF;

/// A brush or a prism, as a query needs it.
struct ConvexSolid {
  const Box& bounds;
  std::span<const Plane> planes;
};

/// The brushes come first. It is a view, so what it is made of must outlive it.
class SolidList {
 public:
  explicit SolidList(std::span<const Brush> brushes) : brushes_(brushes) {}
  /// Those that never move. Queries need the `prisms` of its mesh.
  explicit SolidList(const Geometry& geometry, const Prisms* prisms = nullptr)
      : brushes_(geometry.solids),
        vertices_(geometry.mesh.vertices),
        triangles_(geometry.mesh.triangles),
        prisms_(prisms) {}

  SolidId size() const { return static_cast<SolidId>(brushes_.size() + triangles_.size()); }
  bool is_brush(SolidId id) const { return id < brushes_.size(); }

  const Brush& brush(SolidId id) const { return brushes_[id]; }
  TriangleCorners corners(SolidId id) const {
    const auto [a, b, c] = triangles_[id - brushes_.size()];
    return {vertices_[a], vertices_[b], vertices_[c]};
  }

  ConvexSolid solid(SolidId id) const {
    if (is_brush(id)) return {brush(id).bounds, brush(id).planes};
    assert(prisms_ != nullptr);
    return {prisms_->bounds(id - brushes_.size()), prisms_->planes(id - brushes_.size())};
  }

  Contents contents(SolidId id) const {
    return is_brush(id) ? brush(id).contents : stops_everything;
  }

  /// A triangle's may be a little too large.
  Box bounds(SolidId id) const {
    return is_brush(id) ? brush(id).bounds : box_around(corners(id)).grown(triangle_thickness);
  }

  /// A copy, for work that is done once.
  Brush to_brush(SolidId id) const { return is_brush(id) ? brush(id) : prism_of(corners(id)); }

  void prefetch(SolidId id) const {
    is_brush(id) ? tallyho::prefetch(brush(id))
                 : tallyho::prefetch(prisms_->bounds(id - brushes_.size()));
  }

 private:
  std::span<const Brush> brushes_;
  std::span<const Vec3> vertices_;
  std::span<const std::array<std::uint32_t, 3>> triangles_;
  const Prisms* prisms_ = nullptr;
};

}  // namespace tallyho
