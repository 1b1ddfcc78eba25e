#include "client-stub/c_api/smooth_pose.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace tallyho::c_api {
namespace {

constexpr Seconds error_half_life = 0.05;

}  // namespace

void SmoothPose::advance(Point next) {
  from_ = std::exchange(to_, next);
  fraction_ = 0;
}

void SmoothPose::correct(Vec3 feet) {
  const Vec3 shift = feet - std::exchange(to_.feet, feet);
  from_.feet += shift;
  error_ -= shift;
  if (length(error_) > max_eased_distance) error_ = {};
}

void SmoothPose::pass_time(Seconds elapsed, double fraction) {
  error_ *= static_cast<float>(std::exp2(-elapsed / error_half_life));
  // When the input clock is put back, the player waits for it and does not step backwards.
  fraction_ = std::max(fraction_, static_cast<float>(fraction));
}

SmoothPose::Point SmoothPose::shown() const {
  return {lerp(from_.feet, to_.feet, fraction_) + error_,
          std::lerp(from_.eye_height, to_.eye_height, fraction_)};
}

}  // namespace tallyho::c_api
