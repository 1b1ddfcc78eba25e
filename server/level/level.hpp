// A level as it has been read, whatever its format.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "shared/sim/collision/geometry.hpp"
#include "shared/sim/collision/surfaces.hpp"
#include "shared/sim/match/match_info.hpp"

namespace tallyho::level {

/// A spot that the level's author marked.
struct Marker {
  Vec3 position;  ///< of the soles
  Angle yaw = 0;
  int line = 0;  ///< in the source file; 0 when it has none
};

struct Spawn : Marker {
  std::optional<Team> team;  ///< empty when either team may use it
};

/// What the file holds, before anything is skipped.
struct SourceCounts {
  int brushes = 0;
  int patches = 0;
  int triangles = 0;
  int spawns = 0;
};

/// A level, whichever format it was read from.
struct Level {
  std::string name;
  std::string file;  ///< for messages
  Geometry geometry;
  Surfaces surfaces;
  Box bounds;                 ///< of the solids
  std::vector<Spawn> spawns;  ///< each with room to stand
  std::vector<Coop> coops;
  std::vector<int> coop_lines;  ///< of those that the file holds, which come first
  std::vector<Marker> foxes;
  std::vector<Marker> chickens;
  std::vector<Marker> dens;
  std::vector<Spawn> flags;  ///< of a level for capture the flag, each with its team
  std::string dialect;       ///< the game by whose rules it was read
  SourceCounts counts;
  std::map<std::string, int> ignored;  ///< how many entities of each class have no effect
  std::vector<std::string> warnings;   ///< each with its file and line
};

}  // namespace tallyho::level
