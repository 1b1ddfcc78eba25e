#pragma once

#include <optional>

#include "shared/nav/nav_query.hpp"
#include "shared/sim/collision/world.hpp"

namespace tallyho::game {

/// Where an animal ends up that is let go at `position`: it falls, then steps clear of any wall or
/// edge beside it. Nothing when that is off the navmesh.
std::optional<nav::Place> find_footing(const World& world, const nav::NavQuery& query,
                                       Vec3 position);

/// The point of the true ground at a place. The navmesh only comes near it on stairs and slopes.
Vec3 ground_at(const World& world, const nav::Place& place);

/// Whether no wall stands between two things on the ground. A step is no wall.
bool nothing_between(const World& world, Vec3 soles, Vec3 other_soles);

}  // namespace tallyho::game
