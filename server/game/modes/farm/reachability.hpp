// Tells a level's author what players cannot get to.
#pragma once

#include "server/game/arena.hpp"

namespace tallyho::game {

struct Unreachable {
  std::string_view kind;  ///< "spawn", "coop" or "chicken"
  Vec3 position;
  int line = 0;         ///< in the source file; 0 when it has none
  std::string message;  ///< a warning, with its file and line
};

/// The spawn points from which no way leads to where the match takes place, and the coops and
/// chickens that players cannot both get to and come back from. A way is one that bots know, so a
/// person may find others. Slow: it bakes the off-mesh links.
std::vector<Unreachable> find_unreachable(const Arena& arena);

}  // namespace tallyho::game
