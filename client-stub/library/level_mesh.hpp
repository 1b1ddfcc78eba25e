// A level's solids as triangles to draw. They are cut from the very planes that players collide
// with, so the two cannot disagree.
#pragma once

#include <array>

#include "shared/sim/collision/surfaces.hpp"
#include "shared/sim/collision/world_view.hpp"

namespace tallyho::client {

struct MeshTriangle {
  std::array<Vec3, 3> corners;  ///< anticlockwise, seen from the front
  Vec3 normal;
  SurfaceId surface = 0;
};

using Triangles = std::vector<MeshTriangle>;

struct MeshSurface {
  std::string name;
  std::size_t first_triangle = 0;
  std::size_t triangle_count = 0;
};

struct LevelMesh {
  std::vector<MeshSurface> surfaces;
  Triangles triangles;            ///< that never move, in order of surface
  std::vector<Triangles> movers;  ///< each at an offset of zero, in order of surface
  /// Of each, where it meets the air. They have no_surface.
  std::vector<Triangles> liquids;
};

/// A face that lies wholly within or against other solids is left out. One that is partly so stays
/// whole, as cutting it would leave cracks for light to show through. Only where two faces of
/// different surfaces share a plane is the earlier one cut. Without `surfaces`, every face has one
/// surface with no name.
///
/// Nothing when the level is built to make this take too long, or too much memory.
std::optional<LevelMesh> build_level_mesh(const World& world,
                                          const std::optional<Surfaces>& surfaces);

struct SurfaceTrace {
  Trace trace;
  SurfaceId surface = no_surface;  ///< unless it met a face that is drawn
};

/// As WorldView::sweep.
SurfaceTrace sweep_surfaces(const WorldView& view, const std::optional<Surfaces>& surfaces,
                            const Box& hull, Vec3 from, Vec3 to, Contents mask);

}  // namespace tallyho::client
