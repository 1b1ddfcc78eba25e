// The level on which the determinism trial runs.
#pragma once

#include "server/level/level.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::test {

/// What the trial needs of a level. Like a client, each build is given these bits and reads no map.
struct Course {
  struct Leg {
    std::string name;
    Vec3 start;
  };

  Geometry geometry;
  std::vector<level::Spawn> spawns;
  std::vector<Leg> obstacles;  ///< which simulation 1 lacks
};

Bytes encode_course(const Course& course);
/// The bytes may end before the obstacles.
Course decode_course(ByteView bytes);

}  // namespace tallyho::test
