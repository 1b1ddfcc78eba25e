// The level on which the determinism trial runs.
#pragma once

#include "server/level/level.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::test {

/// What the trial needs of a level. Like a client, each build is given these bits and reads no map.
struct Course {
  Geometry geometry;
  std::vector<level::Spawn> spawns;
};

Bytes encode_course(const Course& course);
Course decode_course(ByteView bytes);

}  // namespace tallyho::test
