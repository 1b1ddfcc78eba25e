// The built-in level as a course for the trial.
#pragma once

#include "server/level/load.hpp"
#include "tests/determinism/trial/course.hpp"

namespace tallyho::test {

inline Course farm_course() {
  level::Level farm = level::load_level(std::string(level::builtin_level));
  // A new comment in the map is no new course.
  for (level::Spawn& spawn : farm.spawns) spawn.line = 0;
  return {farm.geometry, farm.spawns};
}

}  // namespace tallyho::test
