// The course of the trial: the farm, and an obstacle course far from it.
#pragma once

#include "shared/util/io/file.hpp"
#include "tests/determinism/trial/course.hpp"
#include "tests/support/files.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::test {

/// The file has the farm as it was released with simulation 1, so that the hashes of that
/// simulation are still those of its release. Never replace it.
inline Course farm_course() {
  Course course = decode_course(
      as_bytes(read_file(project_file("tests/determinism/course/farm.course"), mebibyte)));
  for (const Obstacle& obstacle : add_obstacle_course(course.geometry, {20000, -20000, 500}))
    course.obstacles.push_back({obstacle.name, obstacle.start});
  return course;
}

}  // namespace tallyho::test
