#include "server/level/hull.hpp"

#include <LinearMath/btConvexHullComputer.h>

namespace tallyho::level {

std::vector<HalfSpace> hull_around(std::span<const Vec3d> points) {
  if (points.empty()) return {};
  btConvexHullComputer hull;
  hull.compute(&points.front().x, sizeof(Vec3d), static_cast<int>(points.size()), 0, 0);

  // Bullet rounds the points to a coarse grid, so it only chooses them: planes use the originals.
  const auto corner = [&](int vertex) { return points[hull.original_vertex_index[vertex]]; };
  std::vector<HalfSpace> sides;
  for (int face = 0; face < hull.faces.size(); ++face) {
    const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[face]];
    const Vec3d start = corner(first->getSourceVertex());
    Vec3d area;
    for (const auto* edge = first->getNextEdgeOfFace(); edge != first;
         edge = edge->getNextEdgeOfFace()) {
      area +=
          cross(corner(edge->getSourceVertex()) - start, corner(edge->getTargetVertex()) - start);
    }
    const Vec3d normal = normalized(area);
    if (normal != Vec3d{}) sides.push_back({normal, dot(normal, start)});
  }
  return sides;
}

}  // namespace tallyho::level
