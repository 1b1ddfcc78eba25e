// Moves a player's hull through the world: sliding, stepping up and finding the ground.
#pragma once

#include "shared/sim/movement/move_context.hpp"

namespace tallyho {

/// Where a tick's travel ends, after glancing off whatever was in the way.
struct Slide {
  Vec3 position;
  Vec3 velocity;
  bool touched_ground = false;
  bool touched_wall = false;   ///< or anything else that cannot be stood on
  bool touched_slope = false;  ///< a wall that leans back, as a side of a crevice does
};

/// `velocity` without any part that goes into the plane.
inline Vec3 clipped(Vec3 velocity, Vec3 normal) {
  return velocity - normal * std::min(0.0F, dot(velocity, normal));
}

/// Free travel for one tick: each surface takes away the speed that goes into it, except for a
/// stair just above the ground, which is mounted.
Slide slide_in_air(const MoveContext& move, Vec3 from, Vec3 velocity);

/// Travel at a level `velocity` for one tick, starting on a plane with the normal `ground`. The
/// path rises and falls with walkable slopes at no cost in speed, and never climbs a steeper one.
Slide slide_on_ground(const MoveContext& move, Vec3 from, Vec3 velocity, Vec3 ground);

/// A player who stands is no further than this above the ground.
constexpr float ground_reach = 0.25F;

struct Footing {
  Vec3 position;
  Vec3 normal;
  MoverId mover = no_mover;
  bool in_crevice = false;  ///< between slopes that are too steep, and `normal` is square to them
};

/// Where the player would stand after sinking at most `depth` from `from`, if that is walkable.
std::optional<Footing> find_footing(const MoveContext& move, Vec3 from, float depth);

/// One tick on ground with the normal `ground`, up and down steps.
void travel_on_ground(MoveContext& move, Vec3 ground);

/// One tick off the ground. Returns whether it touched any, even if only in passing.
bool travel_in_air(MoveContext& move);

/// Moves a player who is in a solid to a free spot close by, or back to `last_position`.
void leave_solids(MoveContext& move, Vec3 last_position);

}  // namespace tallyho
