#include "server/game/physics/dynamics.hpp"

#include <cassert>
#include <deque>
#include <optional>

#include <btBulletDynamicsCommon.h>

#include "server/game/physics/bullet_units.hpp"

namespace tallyho::game {

struct RigidBox {
  std::optional<btBoxShape> shape;
  std::optional<btRigidBody> rigid;  ///< only while it moves
  Box core;                          ///< the part that never enters a solid
  Contents mask = 0;
  float friction = 0;
  float still_seconds = 0;
  Motion motion;
};

namespace {

/// A body that stays under this speed, in units a second, for this long has come to rest.
constexpr float rest_speed = 4;
constexpr float rest_seconds = 0.2F;

/// A box that cannot tumble would lose all its sideways speed to friction in one hard landing, so
/// while it falls faster than this it has only a share of its grip.
constexpr float hard_landing_speed = 50;
constexpr float hard_landing_grip = 0.2F;

/// Each body touches the level and little else. The default pools would take megabytes.
btDefaultCollisionConstructionInfo pools_for(int capacity) {
  btDefaultCollisionConstructionInfo pools;
  pools.m_defaultMaxPersistentManifoldPoolSize = capacity + 1;
  pools.m_defaultMaxCollisionAlgorithmPoolSize = capacity + 1;
  return pools;
}

/// Continuous collision detection. Like Bullet's own it sweeps a core of the body and cuts the move
/// short, but through the exact planes that stop players, which no speed or thinness defeats.
void stop_at_solids(RigidBox& box, btRigidBody& rigid, const WorldView& world) {
  btTransform& transform = rigid.getWorldTransform();
  const Trace trace =
      world.sweep(box.core, box.motion.position, to_units(transform.getOrigin()), box.mask);
  if (trace.hit()) transform.setOrigin(to_metres(trace.end));
  box.motion = {to_units(transform.getOrigin()), to_units(rigid.getLinearVelocity())};
}

}  // namespace

/// Bullet meets the level one triangle at a time, so a seam in a flat floor can look like a kerb.
/// Before the solver runs, each contact is checked against the solids, which have no seams. That
/// also drops those with solids that the body passes through.
class SeamlessWorld : public btDiscreteDynamicsWorld {
 public:
  SeamlessWorld(const WorldView& solids, btDispatcher* dispatcher,
                btBroadphaseInterface* broadphase, btConstraintSolver* solver,
                btCollisionConfiguration* configuration)
      : btDiscreteDynamicsWorld(dispatcher, broadphase, solver, configuration), solids_(solids) {}

  void solveConstraints(btContactSolverInfo& info) override {
    for (int i = 0; i < getDispatcher()->getNumManifolds(); ++i) {
      correct(*getDispatcher()->getManifoldByIndexInternal(i));
    }
    btDiscreteDynamicsWorld::solveConstraints(info);
  }

 private:
  void correct(btPersistentManifold& contacts) const {
    for (int i = contacts.getNumContacts() - 1; i >= 0; --i) {
      // Against a mesh, Bullet always puts the convex body first.
      const auto& box = *static_cast<const RigidBox*>(contacts.getBody0()->getUserPointer());
      btVector3& normal = contacts.getContactPoint(i).m_normalWorldOnB;
      const Vec3 probe = Vec3{normal.x(), normal.y(), normal.z()} * (3 * body_give);
      const Vec3 position = box.motion.position;
      const Trace trace = solids_.sweep(box.core, position, position - probe, box.mask);
      if (trace.hit() && !trace.started_solid) {
        normal.setValue(trace.normal.x, trace.normal.y, trace.normal.z);
      } else {
        contacts.removeContactPoint(i);
      }
    }
  }

  const WorldView& solids_;
};

struct Dynamics::Bullet {
  Bullet(const Arena& arena, const SimSettings& sim, int capacity)
      : solids(arena.world),
        tick_seconds(sim.tick_seconds()),
        configuration(pools_for(capacity)),
        // Unlike the default broadphase, this one allocates nothing for a new body.
        broadphase(to_metres(cube(2 * world_extent).min), to_metres(cube(2 * world_extent).max),
                   static_cast<unsigned short>(capacity + 1 + arena.mover_shapes.size()), nullptr,
                   /*disableRaycastAccelerator=*/true) {
    add_fixed(arena.shape);
    for (const LevelShape& shape : arena.mover_shapes) add_fixed(shape);
    world.setForceUpdateAllAabbs(false);
    // Being pushed out of a solid must never add speed.
    world.getSolverInfo().m_splitImpulsePenetrationThreshold = 0;
  }

  void add_fixed(const LevelShape& shape) {
    btCollisionObject& object = fixed.emplace_back();
    object.setCollisionShape(shape.get());
    // Bullet multiplies the two surfaces' values, so these leave it to the body.
    object.setFriction(1);
    object.setRestitution(1);
    object.setActivationState(ISLAND_SLEEPING);
    world.addCollisionObject(&object, btBroadphaseProxy::StaticFilter,
                             btBroadphaseProxy::DefaultFilter);
  }

  void place(const PlacedMover& mover) {
    btCollisionObject& object = fixed[1 + mover.id];
    if (object.getWorldTransform().getOrigin() == to_metres(mover.offset)) return;
    object.getWorldTransform().setOrigin(to_metres(mover.offset));
    world.updateSingleAabb(&object);
  }

  WorldView solids;
  float tick_seconds;
  std::deque<RigidBox> boxes;           ///< which never moves them, as Bullet needs
  std::deque<btCollisionObject> fixed;  ///< the level, and then each mover
  btDefaultCollisionConfiguration configuration;
  btCollisionDispatcher dispatcher{&configuration};
  btAxisSweep3 broadphase;
  btSequentialImpulseConstraintSolver solver;
  SeamlessWorld world{solids, &dispatcher, &broadphase, &solver, &configuration};
};

Dynamics::Dynamics(const Arena& arena, const SimSettings& sim, int capacity)
    : bullet_(std::make_unique<Bullet>(arena, sim, capacity)) {
  set_gravity(sim.movement.gravity);
}

Dynamics::Dynamics(Dynamics&&) noexcept = default;
Dynamics& Dynamics::operator=(Dynamics&&) noexcept = default;
Dynamics::~Dynamics() = default;

void Dynamics::set_gravity(float gravity) { bullet_->world.setGravity(to_metres(up * -gravity)); }

void Dynamics::launch(int body, const BodySettings& settings, Contents mask, const Motion& start) {
  assert(body >= 0 && is_finite(start.position) && is_finite(start.velocity));
  while (std::ssize(bullet_->boxes) <= body) bullet_->boxes.emplace_back();
  stop(body);
  RigidBox& box = bullet_->boxes[body];
  box.core = core_of(settings);
  box.mask = mask;
  box.friction = settings.friction;
  box.still_seconds = 0;
  box.motion = start;
  btBoxShape& shape = box.shape.emplace(to_metres(cube(settings.size).max));

  // It is given no inertia, which to Bullet means that it cannot turn.
  btRigidBody::btRigidBodyConstructionInfo info(/*mass=*/1, nullptr, &shape);
  info.m_startWorldTransform.setOrigin(to_metres(start.position));
  info.m_friction = settings.friction;
  info.m_restitution = settings.bounce;
  btRigidBody& rigid = box.rigid.emplace(info);
  rigid.setUserPointer(&box);
  rigid.setLinearVelocity(to_metres(start.velocity));
  bullet_->world.addRigidBody(&rigid, btBroadphaseProxy::DefaultFilter,
                              btBroadphaseProxy::StaticFilter);
}

void Dynamics::move(int body, Vec3 position) {
  RigidBox& box = bullet_->boxes[body];
  assert(box.rigid);
  box.rigid->getWorldTransform().setOrigin(to_metres(position));
  box.motion.position = position;
}

void Dynamics::stop(int body) {
  RigidBox& box = bullet_->boxes[body];
  if (box.rigid) bullet_->world.removeRigidBody(&*box.rigid);
  box.rigid.reset();
  box.motion = {.position = box.motion.position, .at_rest = true};
}

void Dynamics::step(const WorldView& level) {
  if (bullet_->world.getNonStaticRigidBodies().size() == 0) return;
  bullet_->solids = level;
  for (const PlacedMover& mover : level.movers()) bullet_->place(mover);
  bullet_->world.stepSimulation(bullet_->tick_seconds, /*maxSubSteps=*/0);
  for (int body = 0; body < std::ssize(bullet_->boxes); ++body) {
    RigidBox& box = bullet_->boxes[body];
    if (!box.rigid) continue;
    const Vec3 before = box.motion.position;
    stop_at_solids(box, *box.rigid, bullet_->solids);
    const bool falls_hard = box.motion.velocity.z < -hard_landing_speed;
    box.rigid->setFriction(box.friction * (falls_hard ? hard_landing_grip : 1));
    // By distance and not velocity, which keeps growing for a body wedged where Bullet sees
    // nothing.
    const bool is_still =
        distance(before, box.motion.position) < rest_speed * bullet_->tick_seconds;
    box.still_seconds = is_still ? box.still_seconds + bullet_->tick_seconds : 0;
    // It leaves Bullet's world, until a mover touches it and it is launched again.
    if (box.still_seconds >= rest_seconds) stop(body);
  }
}

const Motion& Dynamics::motion(int body) const { return bullet_->boxes[body].motion; }

}  // namespace tallyho::game
