// Rigid-body physics for packs and grenades, through Bullet.
#pragma once

#include <memory>

#include "server/game/arena.hpp"
#include "shared/sim/collision/world_view.hpp"

namespace tallyho::game {

/// Where a rigid body's centre is, and how it moves.
struct Motion {
  Vec3 position;
  Vec3 velocity;
  bool at_rest = false;
};

/// A cube round the origin.
constexpr Box cube(float size) { return Box{}.grown(size / 2); }

/// How many units a body may sink into a solid before Bullet's contacts push it back out.
constexpr float body_give = 1;

/// The part of a body that never enters a solid.
constexpr Box core_of(const BodySettings& body) { return cube(body.size).grown(-body_give); }

/// Bullet's dynamics world: boxes that bounce and slide on a level. They stay upright and pass
/// through each other, so a heap costs no more than its parts, and one at rest costs nothing.
class Dynamics {
 public:
  /// Bodies are numbered from 0 to `capacity` - 1. The arena must outlive this.
  Dynamics(const Arena& arena, const SimSettings& sim, int capacity);
  Dynamics(Dynamics&&) noexcept;
  Dynamics& operator=(Dynamics&&) noexcept;
  ~Dynamics();

  void set_gravity(float gravity);

  /// The body's box must have room where it starts. It meets the solids in `mask`.
  void launch(int body, const BodySettings& settings, Contents mask, const Motion& start);

  /// Puts a body that is not at rest elsewhere, at the same velocity.
  void move(int body, Vec3 position);

  /// Leaves the body at rest where it is.
  void stop(int body);

  /// `level` has every mover. Bullet takes them to stand still, so the caller carries their riders.
  void step(const WorldView& level);

  const Motion& motion(int body) const;

 private:
  struct Bullet;

  std::unique_ptr<Bullet> bullet_;
};

}  // namespace tallyho::game
