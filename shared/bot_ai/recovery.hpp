// Where a bot is on the navmesh, and how it gets back when it has left it.
#pragma once

#include "shared/nav/link.hpp"
#include "shared/nav/router.hpp"
#include "shared/nav/steering.hpp"

namespace tallyho::bot_ai {

/// The place on the ground under a point, with no wall between.
std::optional<nav::NavPoint> place_under(Vec3 point, const World& world,
                                         const nav::NavQuery& query);

/// Whether an agent in the air will come down on the navmesh, in water or on a pad.
bool will_land_safely(const nav::Agent& agent, const nav::NavQuery& query);

/// A link from where the agent is, if the way looks clear. It has not been tried.
std::optional<nav::Link> improvise_link(const nav::NavPoint& to, const nav::Agent& agent);

/// One to some place nearby, and if there is a choice, one with a short way on to `goal`.
std::optional<nav::Link> link_to_safety(const std::optional<nav::NavPoint>& goal,
                                        const nav::Agent& agent, nav::Router& router);

}  // namespace tallyho::bot_ai
