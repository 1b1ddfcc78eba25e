// The level as rigid bodies meet it.
#pragma once

#include <memory>

#include "shared/sim/collision/solid_list.hpp"

class btCollisionShape;
class btTriangleMesh;

namespace tallyho::game {

/// The solids of a level or of a mover, as one static shape for Bullet. Building it is slow but
/// touches no dynamics world, so any thread may do it.
class LevelShape {
 public:
  explicit LevelShape(const SolidList& solids);
  ~LevelShape();

  /// Bullet takes shapes by mutable pointer, but only reads them.
  btCollisionShape* get() const { return shape_.get(); }

 private:
  std::unique_ptr<btTriangleMesh> mesh_;
  std::unique_ptr<btCollisionShape> shape_;
};

}  // namespace tallyho::game
