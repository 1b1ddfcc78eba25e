#pragma once

#include "shared/sim/movement/move_context.hpp"

// How velocity changes position: walking, stepping, falling and touching down.
namespace tallyho {

/// A player who stands is no further than this above the ground.
constexpr float ground_reach = 0.25F;

struct Footing {
  Vec3 position;
  Vec3 normal;
};

/// Where the player would stand after sinking at most `depth` from `from`, if that is walkable.
std::optional<Footing> find_footing(const Mover& mover, Vec3 from, float depth);

/// One tick on ground with the normal `ground`, up and down steps.
void travel_on_ground(Mover& mover, Vec3 ground);

/// One tick off the ground. Returns whether it touched any, even if only in passing.
bool travel_in_air(Mover& mover);

/// Moves a player who is in a solid to a free spot close by, or back to `last_position`.
void leave_solids(Mover& mover, Vec3 last_position);

}  // namespace tallyho
