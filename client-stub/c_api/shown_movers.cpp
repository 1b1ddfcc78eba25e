#include "client-stub/c_api/shown_movers.hpp"

#include <algorithm>

#include "client-stub/c_api/smooth_pose.hpp"

namespace tallyho::c_api {
namespace {

/// Each takes a sweep of the level, and a server chooses how many entities there are.
constexpr int max_shifts_per_frame = 256;
/// Further than this from where a mover is shown, nothing rides it.
constexpr float riding_reach = 256;

}  // namespace

void ShownMovers::correct(const client::ClientWorld& world) {
  if (errors_.empty()) return;
  world.see_movers(view_time_, 0, scratch_);
  for (std::size_t id = 0; id < errors_.size(); ++id) {
    errors_[id] -= scratch_.all()[id].offset - at_newest_.all()[id].offset;
    if (length(errors_[id]) > SmoothPose::max_eased_distance) errors_[id] = {};
  }
}

void ShownMovers::show(const client::ClientWorld& world, Seconds elapsed, double behind,
                       int tick_rate) {
  view_time_ = world.view_time();
  world.see_movers(view_time_, behind, seen_);
  world.see_movers(view_time_, 0, at_newest_);
  world.see_movers(view_time_ - 1, behind + 1, scratch_);
  errors_.resize(seen_.all().size());
  velocities_.clear();
  shown_.clear();
  for (const auto& [id, offset, bounds] : seen_.all()) {
    errors_[id] *= SmoothPose::error_left_after(elapsed);
    velocities_.push_back((offset - scratch_.all()[id].offset) * static_cast<float>(tick_rate));
    shown_.push_back({id, offset + errors_[id], bounds.moved(errors_[id])});
  }
  shifts_left_ = seen_.shifts_any() ? max_shifts_per_frame : 0;
}

Vec3 ShownMovers::shift_of(const Box& box) {
  const auto is_near = [reach = box.grown(riding_reach)](const PlacedMover& mover) {
    return mover.bounds.overlaps(reach);
  };
  if (shifts_left_ == 0 || std::ranges::none_of(shown_, is_near)) return {};
  --shifts_left_;
  return seen_.shift_of(box);
}

}  // namespace tallyho::c_api
