// Smooths the local player between ticks, across corrections, and over stairs and crouching.
#pragma once

#include "shared/sim/movement/step.hpp"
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

  /// The share of a correction that has yet to be eased in.
  static float error_left_after(Seconds elapsed);

  explicit SmoothPose(Point start) : from_(start), to_(start) {}

  /// A tick has been predicted. `stair_height` is how much of its rise was a step, and no slope.
  void advance(Point next, float stair_height);
  /// The newest tick has turned out to end elsewhere.
  void correct(Vec3 feet);
  /// `fraction` is how far the present lies between the last tick and the next.
  void pass_time(Seconds elapsed, double fraction);

  Point shown() const;
  /// How many ticks that is behind the newest.
  double ticks_behind() const { return 1 - fraction_; }

 private:
  void move_to(float fraction);

  Point from_;
  Point to_;
  Vec3 error_;
  float fraction_ = 0;
  float eye_jump_ = 0;  ///< what the eye would rise all at once in this tick
  float eye_lag_ = 0;   ///< from where it would be
};

/// How far a tick took the player up or down, beyond what movers and the ground's slope explain.
float stair_height(const PlayerState& before, const StepResult& step, const SimSettings& settings,
                   const BrushCache& solids);

}  // namespace tallyho::c_api
