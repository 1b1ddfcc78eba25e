// Smooths the local player between ticks and across corrections.
#pragma once

#include "shared/sim/math/vec3.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::c_api {

/// Where to draw the local player: between its last two predicted ticks, plus what is left of the
/// server's corrections.
class SmoothPose {
 public:
  struct Point {
    Vec3 feet;
    float eye_height = 0;
  };

  /// Past this many units, easing would drag the camera through walls.
  static constexpr float max_eased_distance = 128;

  explicit SmoothPose(Point start) : from_(start), to_(start) {}

  /// A tick has been predicted.
  void advance(Point next);
  /// The newest tick has turned out to end elsewhere.
  void correct(Vec3 feet);
  /// `fraction` is how far the present lies between the last tick and the next.
  void pass_time(Seconds elapsed, double fraction);

  Point shown() const;

 private:
  Point from_;
  Point to_;
  Vec3 error_;
  float fraction_ = 0;
};

}  // namespace tallyho::c_api
