// Movers, a pool and a ladder for tests to stand on a floor. Each fits within 256 units of `at`.
#pragma once

#include "shared/sim/collision/geometry.hpp"

namespace tallyho::test {

/// Of a lift, a train and a bobbing platform. One that is down is stepped on to.
constexpr float platform_thickness = 8;
constexpr float lift_rise = 128;
constexpr float pool_depth = 112;
constexpr float bank_height = 128;
constexpr float tower_height = 192;

/// With an actuator of its own.
MoverId add_mover(Geometry& geometry, Actuator actuator, const Box& solid,
                  std::vector<Keyframe> path);

/// It rises for 1 s when it is stood on, to a ledge at +X, and waits there for 1 s.
MoverId add_lift(Geometry& geometry, Vec3 at);

/// In a wall across X, 16 thick. Its halves take 0.25 s to part for a player within 120 units,
/// unless `by_approach` is off, and wait for 1 s. Returns their actuator.
ActuatorId add_door(Geometry& geometry, Vec3 at, bool by_approach = true);

/// A post that a touch or a shot sets off.
ActuatorId add_button(Geometry& geometry, Vec3 at, ActuatorLink link);

/// It starts at `at`, and goes round a slanted rectangle in 4 s, first to +X.
MoverId add_train(Geometry& geometry, Vec3 at);

/// Its underside goes from the floor up to 64 and back in 3 s.
MoverId add_bobbing_platform(Geometry& geometry, Vec3 at);

/// A slab that comes down from 96 to 8 and goes back in 2 s, and presses on when it is blocked.
MoverId add_crusher(Geometry& geometry, Vec3 at, int damage);

/// 256 square inside its banks.
void add_pool(Geometry& geometry, Vec3 at, Medium medium = Medium::water);

/// On the -X face, which is at `at`, of a tower.
void add_ladder(Geometry& geometry, Vec3 at);

/// They go up towards +X from `at`, and are 256 wide.
void add_stairs(Geometry& geometry, Vec3 at, int count, float rise, float tread);

/// Two slopes of a mesh that rise at `degrees` from the line along Y through `at`.
void add_crevice(Geometry& geometry, Vec3 at, double degrees);

struct Obstacle {
  const char* name;
  Vec3 start;  ///< from here, facing +X, a player meets it
  Vec3 goal;   ///< and on the way to here
};

/// One of each of those in a walled yard of their own, with its floor at `centre`, 1536 square.
std::vector<Obstacle> add_obstacle_course(Geometry& geometry, Vec3 centre = {});

}  // namespace tallyho::test
