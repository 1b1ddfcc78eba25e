// How animals walk, fall and are carried, whatever they are after.
#pragma once

#include <optional>

#include "server/game/animals/animal_state.hpp"
#include "shared/nav/nav_query.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::game {

/// What movers meet of an animal.
constexpr Box animal_hull{{-8, -8, 0}, {8, 8, 24}};

/// Where an animal ends up that is let go at `position`: it falls, then steps clear of any wall or
/// edge beside it. Nothing when that is off the navmesh.
std::optional<nav::NavPoint> find_footing(const World& world, const nav::NavQuery& query,
                                          Vec3 position);

/// The point of the true ground at a place. The navmesh only comes near it on stairs and slopes.
Vec3 ground_at(const World& world, const nav::NavPoint& place);

/// Whether no wall stands between two things on the ground. A step is no wall.
bool nothing_between(const WorldView& world, Vec3 soles, Vec3 other_soles);

/// Whether the navmesh there lies on a mover that has gone.
bool lacks_bridge(const AnimalState& animals, Vec3 soles);

/// Puts the animal on the ground, free and about to rest.
void stand_at(AnimalState& animals, Animal& animal, const nav::NavPoint& place);

/// Puts it on a mover, which has no navmesh to walk on.
void ride_at(AnimalState& animals, Animal& animal, Vec3 position);

/// Puts it back where it first appeared.
void send_home(AnimalState& animals, Animal& animal);

/// Ends a run or a walk.
void halt(Animal& animal);

/// Lets the animal fall from `position`. False, changing nothing, when there is neither navmesh
/// nor a mover below.
bool let_fall(AnimalState& animals, Animal& animal, Vec3 position);

void take_hold(AnimalState& animals, Animal& animal, EntityId holder);
void carry_along(Animal& animal, Vec3 holder_soles, Angle yaw);

/// A place near `marker`, the further off the more animals `share` it.
nav::NavPoint scatter(AnimalState& animals, const nav::NavPoint& marker, std::size_t share);

// Each of these is one tick's worth.

void fall(AnimalState& animals, Animal& animal);
void wander(AnimalState& animals, Animal& animal, float speed);

/// Runs for the first of `corners`, and removes it on arrival.
void run_along(AnimalState& animals, Animal& animal, std::vector<Vec3>& corners, float speed);

}  // namespace tallyho::game
