#include "server/game/physics/level_shape.hpp"

#include <array>

#include <BulletCollision/CollisionShapes/btBvhTriangleMeshShape.h>
#include <BulletCollision/CollisionShapes/btEmptyShape.h>
#include <BulletCollision/CollisionShapes/btTriangleMesh.h>
#include <LinearMath/btAabbUtil2.h>

#include "server/game/physics/bullet_units.hpp"
#include "shared/sim/collision/brush_builder.hpp"
#include "shared/util/allocate.hpp"

namespace tallyho::game {
namespace {

/// A quantised tree is a quarter of the size, but has only so many bits for a triangle's number.
constexpr int max_quantised_triangles = 1 << (31 - MAX_NUM_PARTS_IN_BITS);

/// Against longer edges, Bullet's single-precision contacts are too rough for a body to settle.
constexpr float max_edge_metres = 4;

/// Halves each triangle until it is small, and passes on the pieces that reach into a box.
class TriangleSplitter : public btTriangleCallback {
 public:
  TriangleSplitter(btTriangleCallback& next, const btVector3& min, const btVector3& max)
      : next_(next), min_(min), max_(max) {}

  void processTriangle(btVector3* corners, int part, int index) override {
    if (!TestTriangleAgainstAabb2(corners, min_, max_)) return;
    const auto edge = [&](int from) { return corners[from].distance2(corners[(from + 1) % 3]); };
    const int longest = btVector3(edge(0), edge(1), edge(2)).maxAxis();
    if (edge(longest) <= max_edge_metres * max_edge_metres) {
      next_.processTriangle(corners, part, index);
      return;
    }
    const std::array ends{longest, (longest + 1) % 3};
    for (const int end : ends) {
      std::array half{corners[0], corners[1], corners[2]};
      half[end] = (corners[ends[0]] + corners[ends[1]]) / 2;
      processTriangle(half.data(), part, index);
    }
  }

 private:
  btTriangleCallback& next_;
  btVector3 min_;
  btVector3 max_;
};

class SmallTriangleShape : public btBvhTriangleMeshShape {
 public:
  explicit SmallTriangleShape(btTriangleMesh& mesh)
      : btBvhTriangleMeshShape(&mesh, mesh.getNumTriangles() < max_quantised_triangles) {}

  void processAllTriangles(btTriangleCallback* callback, const btVector3& min,
                           const btVector3& max) const override {
    TriangleSplitter splitter(*callback, min, max);
    btBvhTriangleMeshShape::processAllTriangles(&splitter, min, max);
  }
};

// Bullet goes on with a null pointer where memory has run out. This throws instead, so that a map
// which is too large is skipped. Bullet's own `free` still fits it.
[[maybe_unused]] const bool bullet_throws = (btAlignedAllocSetCustom(allocate_or_throw, {}), true);

void add_face(btTriangleMesh& mesh, const Polygon& face) {
  const auto add = [&](Vec3d at) { return mesh.findOrAddVertex(to_metres(to_float(at)), false); };
  const int first = add(face.front());
  for (std::size_t i = 1; i < face.size(); ++i) {
    const int corner = add(face[i]);
    if (i >= 2) mesh.addTriangleIndices(first, corner - 1, corner);
  }
}

}  // namespace

LevelShape::LevelShape(const SolidList& solids)
    : mesh_(std::make_unique<btTriangleMesh>(/*use32bitIndices=*/true,
                                             /*use4componentVertices=*/false)) {
  for (SolidId id = 0; id < solids.size(); ++id) {
    if (solids.is_brush(id)) {
      for (const Polygon& face : faces_of(solids.brush(id))) add_face(*mesh_, face);
    } else {
      const auto [a, b, c] = solids.corners(id);
      mesh_->addTriangle(to_metres(a), to_metres(b), to_metres(c));
    }
  }
  if (mesh_->getNumTriangles() == 0) {
    shape_ = std::make_unique<btEmptyShape>();
  } else {
    shape_ = std::make_unique<SmallTriangleShape>(*mesh_);
  }
}

LevelShape::~LevelShape() = default;

}  // namespace tallyho::game
