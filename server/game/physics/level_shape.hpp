// The level as rigid bodies meet it.
#pragma once

#include <memory>
#include <span>

#include "shared/sim/collision/geometry.hpp"

class btCollisionShape;
class btTriangleMesh;

namespace tallyho::game {

/// A level's solids as one static shape for Bullet. Building it is slow but touches no dynamics
/// world, so any thread may do it.
class LevelShape {
 public:
  explicit LevelShape(std::span<const Brush> solids);
  ~LevelShape();

  /// Bullet takes shapes by mutable pointer, but only reads them.
  btCollisionShape* get() const { return shape_.get(); }

 private:
  std::unique_ptr<btTriangleMesh> mesh_;
  std::unique_ptr<btCollisionShape> shape_;
};

}  // namespace tallyho::game
