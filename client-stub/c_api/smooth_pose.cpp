#include "client-stub/c_api/smooth_pose.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "shared/sim/movement/slide_move.hpp"

namespace tallyho::c_api {
namespace {

constexpr Seconds error_half_life = 0.05;
constexpr Seconds eye_half_life = 0.04;
/// So that the eye stays well above the ground on the steepest of stairs.
constexpr float max_eye_lag = 24;

/// How far the ground under the player would rise over `travel`.
float rise_of_ground(const PlayerState& state, Vec3 travel, const SimSettings& settings,
                     const BrushCache& solids) {
  const Vec3 normal =
      solids.sweep(hull_of(state, settings), state.position, state.position - up * ground_reach)
          .normal;
  return normal.z >= settings.movement.walkable_normal ? -dot(horizontal(travel), normal) / normal.z
                                                       : 0;
}

}  // namespace

float SmoothPose::error_left_after(Seconds elapsed) {
  return static_cast<float>(std::exp2(-elapsed / error_half_life));
}

void SmoothPose::advance(Point next, float stair_height) {
  move_to(1);
  from_ = std::exchange(to_, next);
  eye_jump_ = stair_height + to_.eye_height - from_.eye_height;
  fraction_ = 0;
}

void SmoothPose::correct(Vec3 feet) {
  const Vec3 shift = feet - std::exchange(to_.feet, feet);
  from_.feet += shift;
  error_ -= shift;
  if (length(error_) > max_eased_distance) error_ = {};
}

void SmoothPose::pass_time(Seconds elapsed, double fraction) {
  error_ *= error_left_after(elapsed);
  // When the input clock is put back, the player waits for it and does not step backwards.
  move_to(std::max(fraction_, static_cast<float>(fraction)));
  eye_lag_ *= static_cast<float>(std::exp2(-elapsed / eye_half_life));
}

// The lag takes up the jump just as fast as the tick brings it, and then fades.
void SmoothPose::move_to(float fraction) {
  eye_lag_ -= eye_jump_ * (fraction - std::exchange(fraction_, fraction));
  eye_lag_ = std::clamp(eye_lag_, -max_eye_lag, max_eye_lag);
}

SmoothPose::Point SmoothPose::shown() const {
  return {lerp(from_.feet, to_.feet, fraction_) + error_,
          std::lerp(from_.eye_height, to_.eye_height, fraction_) + eye_lag_};
}

float stair_height(const PlayerState& before, const StepResult& step, const SimSettings& settings,
                   const BrushCache& solids) {
  const PlayerState& after = step.state;
  PlayerState carried = before;
  carried.position += step.carried;
  const Vec3 travel = after.position - carried.position;
  if (!before.on_ground || !after.on_ground || travel.z == 0) return 0;
  const float first = rise_of_ground(carried, travel, settings, solids);
  const float last = rise_of_ground(after, travel, settings, solids);
  return travel.z - std::clamp(travel.z, std::min(first, last), std::max(first, last));
}

}  // namespace tallyho::c_api
