#include "server/game/animals/motion.hpp"

#include <algorithm>

namespace tallyho::game {
namespace {

/// Unlike a point, it cannot slip down the seam between two brushes.
constexpr Box paw{{-1, -1, 0}, {1, 1, 1}};

/// A little more than a step.
constexpr Vec3 knee{0, 0, 24};

/// The navmesh keeps about half of this clear of walls.
constexpr float max_sidestep = 48;
constexpr float max_mesh_error = 32;

/// Animals are soft: nearer than this they swerve, but they can squeeze past each other.
constexpr float personal_space = 24;
/// As shares of an animal's speed. They leave it some headway in the densest crowd.
constexpr float max_braking = 0.85F;
constexpr float max_sidle = 0.7F;
/// Bounds the cost of a step in a crowd of any density.
constexpr int max_neighbours = 24;
/// How far an animal goes between looks at its neighbours.
constexpr float avoidance_interval = 8;

constexpr float shortest_walk = 32;
constexpr float longest_walk = 160;
constexpr int max_sidesteps = 2;

constexpr float carry_height = 20;
constexpr float max_fall_speed = 3500;

Vec3 random_heading(Random& random) { return direction_of(wrap_angle(random.below(65536))); }

Vec3 at_most(Vec3 vector, float limit) {
  const float size = length(vector);
  return size > limit ? vector * (limit / size) : vector;
}

/// Calls `visit(other, push)` for each animal that is too near. The push leads away from it, and
/// grows from nothing to twice the animal's speed.
template <typename Visit>
void for_each_neighbour(AnimalState& animals, const Animal& animal, Visit visit) {
  int seen = 0;
  animals.grid.visit_near(animal.position, personal_space, [&](EntityId id) {
    const Animal& other = animals.animal(id);
    const Vec3 away = animal.position - other.position;
    if (id != animal.id && length_squared(away) < personal_space * personal_space) {
      const float gap = length(horizontal(away));
      const Vec3 direction = gap > 0 ? horizontal(away) / gap : random_heading(animals.random);
      visit(other, direction * (2 - 2 * gap / personal_space));
    }
    return ++seen < max_neighbours;
  });
}

/// An animal slows only to queue behind one that is going its way, and of two only one can be
/// behind. Everyone else it passes, so no doorway can jam.
void avoid_neighbours(AnimalState& animals, Animal& animal) {
  animal.until_avoidance = avoidance_interval;
  const Vec3 right = cross(animal.heading, up);
  float sideways = 0;
  float braking = 0;
  for_each_neighbour(animals, animal, [&](const Animal& other, Vec3 push) {
    const float aside = dot(push, right);
    const float against = std::max(0.0F, -dot(push, animal.heading));
    sideways += aside + (aside < 0 ? -against : against) / 2;
    if (dot(animal.heading, other.heading) > 0 && dot(push, animal.heading + other.heading) < 0) {
      braking = std::max(braking, length(push));
    }
  });
  animal.swerve = right * std::clamp(sideways, -max_sidle, max_sidle) -
                  animal.heading * std::min(braking, max_braking);
}

void face(Animal& animal, Vec3 way) {
  animal.heading = normalized(horizontal(way));
  animal.yaw = yaw_of(way);
}

void move_to(AnimalState& animals, Animal& animal, const nav::NavPoint& place) {
  animal.place = place;
  animal.position = ground_at(animals.world, place);
  // The navmesh runs on under a lift that rests on the floor.
  const Trace deck = animals.view().sweep_movers({}, animal_hull, animal.position + knee,
                                                 animal.position, stops_movement);
  if (deck.hit() && !deck.started_solid) animal.position = deck.end;
  animals.grid.put(animal.id, animal.position);
}

/// True on arrival.
bool step_towards(AnimalState& animals, Animal& animal, Vec3 goal, float speed) {
  const float stride = speed * animals.sim.tick_seconds();
  animal.until_avoidance -= stride;
  if (animal.until_avoidance < 0) avoid_neighbours(animals, animal);
  const Vec3 way = horizontal(goal - animal.position);
  const float remaining = length(way);
  const Vec3 step = at_most(normalized(way) + animal.swerve, 1) * std::min(stride, remaining);
  const Vec3 raised = animal.position + up * animals.sim.movement.step_height;
  const Trace door =
      animals.view().sweep_movers({}, animal_hull, raised, raised + step, stops_movement);
  if (door.hit() && !door.started_solid) return false;
  const nav::NavPoint next = animals.query.slide(animal.place, animal.position + step);
  if (lacks_bridge(animals, next.position)) return false;
  move_to(animals, animal, next);
  return remaining <= stride;
}

void begin_walk(AnimalState& animals, Animal& animal, Vec3 way, float speed) {
  // Stopping short keeps animals from gathering along the walls.
  constexpr float share_walked = 0.85F;
  const Vec3 furthest = animals.query.cast(animal.place, animal.position + way).position;
  const Vec3 goal = lerp(animal.position, furthest, share_walked);
  const float seconds = std::min(distance(animal.position, goal) / speed, 30.0F);
  face(animal, way);
  animal.until_avoidance = 0;
  animal.wandering.walking = true;
  animal.wandering.goal = goal;
  animal.wandering.until = animals.after(static_cast<int>(2000 * seconds));
}

void end_walk(AnimalState& animals, Animal& animal, float speed) {
  Vec3 pressure;
  for_each_neighbour(animals, animal, [&](const Animal&, Vec3 push) { pressure += push; });
  if (pressure != Vec3{} && animal.wandering.sidesteps < max_sidesteps) {
    ++animal.wandering.sidesteps;
    const Vec3 heading = normalized(normalized(pressure) + random_heading(animals.random) * 0.5F);
    begin_walk(animals, animal, heading * shortest_walk, speed);
  } else {
    animal.heading = {};
    // Sidesteps earn a longer rest, so that a crowd moves no more than a scattered flock does.
    const int longest_ms = animals.settings.rest_ms * 2 * (1 + animal.wandering.sidesteps);
    animal.wandering = {.until = animals.after(animals.random.below(longest_ms + 1))};
  }
}

}  // namespace

std::optional<nav::NavPoint> find_footing(const World& world, const nav::NavQuery& query,
                                          Vec3 position) {
  if (!Box{}.grown(world_extent).contains(position)) return std::nullopt;
  // Starting at the knee forgives a marker that is sunk into the floor.
  const Trace fall = world.sweep(paw, position + knee, {position.x, position.y, -world_extent});
  if (fall.started_solid || !fall.hit()) return std::nullopt;
  const auto place = query.locate(fall.end, max_sidestep, max_mesh_error);
  if (!place || !nothing_between(WorldView(world), fall.end, place->position)) return std::nullopt;
  return place;
}

Vec3 ground_at(const World& world, const nav::NavPoint& place) {
  const Trace trace = world.sweep(paw, place.position + knee, place.position - knee);
  if (trace.started_solid || !trace.hit()) return place.position;
  return {place.position.x, place.position.y, trace.end.z};
}

bool nothing_between(const WorldView& world, Vec3 soles, Vec3 other_soles) {
  return world.in_sight(soles + knee, other_soles + knee, stops_movement);
}

bool lacks_bridge(const AnimalState& animals, Vec3 soles) {
  const auto is_near = [soles](const Box& range) { return range.grown(knee.z).contains(soles); };
  return !animals.movers.empty() && std::ranges::any_of(animals.world.mover_ranges(), is_near) &&
         !animals.view().sweep(animal_hull, soles + knee, soles - knee).hit();
}

void stand_at(AnimalState& animals, Animal& animal, const nav::NavPoint& place) {
  animal.support = Support::ground;
  animal.holder = no_entity;
  move_to(animals, animal, place);
  halt(animal);
}

void ride_at(AnimalState& animals, Animal& animal, Vec3 position) {
  animal.support = Support::mover;
  animal.holder = no_entity;
  animal.position = position;
  animals.grid.put(animal.id, position);
  halt(animal);
}

void send_home(AnimalState& animals, Animal& animal) {
  stand_at(animals, animal, animal.home);
  ++animal.warps;
}

void halt(Animal& animal) {
  animal.heading = {};
  // A walk that is already over, so that it makes room before it rests.
  animal.wandering = {.walking = true};
}

bool let_fall(AnimalState& animals, Animal& animal, Vec3 position) {
  if (!animals.movers.empty()) {
    const Trace drop =
        animals.view().sweep(animal_hull, position + up, {position.x, position.y, -world_extent});
    if (drop.mover != no_mover && !drop.started_solid) {
      ride_at(animals, animal, drop.end);
      return true;
    }
  }
  const auto footing = find_footing(animals.world, animals.query, position);
  if (!footing) return false;
  stand_at(animals, animal, *footing);
  if (position.z > animal.position.z + 1) {
    animal.support = Support::air;
    animal.position = position;
    animal.fall_speed = 0;
    animals.grid.put(animal.id, position);
  }
  return true;
}

void take_hold(AnimalState& animals, Animal& animal, EntityId holder) {
  animal.support = Support::held;
  animal.holder = holder;
  animals.grid.remove(animal.id);
}

void carry_along(Animal& animal, Vec3 holder_soles, Angle yaw) {
  animal.position = holder_soles + up * carry_height;
  animal.yaw = yaw;
}

nav::NavPoint scatter(AnimalState& animals, const nav::NavPoint& marker, std::size_t share) {
  // Several hops lead through doors and round corners, where one would end at the nearest wall.
  constexpr int hops = 4;
  const float reach = personal_space * std::sqrt(static_cast<float>(share - 1));
  nav::NavPoint place = marker;
  for (int hop = 0; hop < hops && reach > 0; ++hop) {
    const Vec3 way = random_heading(animals.random) * reach;
    const Vec3 furthest = animals.query.cast(place, place.position + way).position;
    place =
        animals.query.cast(place, lerp(place.position, furthest, animals.random.between(0.3F, 1)));
  }
  return place;
}

void fall(AnimalState& animals, Animal& animal) {
  const float gained = animals.sim.movement.gravity * animals.sim.tick_seconds();
  animal.fall_speed = std::min(animal.fall_speed + gained, max_fall_speed);
  animal.position.z -= animal.fall_speed * animals.sim.tick_seconds();
  if (animal.position.z <= animal.place.position.z) stand_at(animals, animal, animal.place);
}

void wander(AnimalState& animals, Animal& animal, float speed) {
  const WanderState& wandering = animal.wandering;
  if (speed == 0) return;
  if (!wandering.walking) {
    if (animals.now < wandering.until) return;
    const float reach = animals.random.between(shortest_walk, longest_walk);
    begin_walk(animals, animal, random_heading(animals.random) * reach, speed);
  } else if (animals.now > wandering.until) {
    end_walk(animals, animal, speed);
  } else {
    if (step_towards(animals, animal, wandering.goal, speed)) end_walk(animals, animal, speed);
  }
}

void run_along(AnimalState& animals, Animal& animal, std::vector<Vec3>& corners, float speed) {
  if (corners.empty()) return;
  // One that was jostled past a corner does not go back to touch it.
  if (corners.size() > 1 && distance(animal.position, corners[0]) < personal_space &&
      dot(animal.position - corners[0], corners[1] - corners[0]) > 0) {
    corners.erase(corners.begin());
  }
  const Vec3 corner = corners.front();
  face(animal, corner - animal.position);
  if (step_towards(animals, animal, corner, speed)) corners.erase(corners.begin());
}

}  // namespace tallyho::game
