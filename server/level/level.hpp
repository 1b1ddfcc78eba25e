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

/// An entity as its author wrote it, for items and for scripts to find.
struct LevelEntity {
  std::string class_name;  ///< in lower case, as are the keys
  std::vector<std::pair<std::string, std::string>> keys;
  Vec3 position;  ///< its origin, or else the middle of its brushes
  Angle yaw = 0;
  std::optional<Box> bounds;  ///< of its brushes

  /// Empty when the key is absent.
  std::string_view text(std::string_view key) const {
    for (const auto& [name, value] : keys) {
      if (name == key) return value;
    }
    return {};
  }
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
  std::vector<LevelEntity> entities;
  std::string dialect;  ///< the game by whose rules it was read
  SourceCounts counts;
  std::map<std::string, int> ignored;  ///< how many entities of each class have no effect
  std::vector<std::string> warnings;   ///< each with its file and line

  std::array<const std::vector<Marker>*, 3> animal_markers() const {
    return {&foxes, &chickens, &dens};
  }
};

}  // namespace tallyho::level
