// How each class of mover travels, by its keys and the rules of its game.
#pragma once

#include "server/level/chains.hpp"

namespace tallyho::level {

struct Motion {
  /// Its kind, times and harm. What activates it is left to the caller.
  Actuator actuator;
  /// Just one keyframe for a mover that never leaves that offset.
  std::vector<Keyframe> path;
};

/// `bounds` is around the mover's solids, where they were drawn.
Motion motion_of(Source& source, const Chains& chains, const SourceEntity& mover,
                 const Box& bounds);

constexpr int door_starts_open_flag = 1;

}  // namespace tallyho::level
