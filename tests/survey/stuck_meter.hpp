// Measures how much of a player's life is spent stuck.
#pragma once

#include <algorithm>
#include <deque>

#include "shared/sim/math/box.hpp"

namespace tallyho::survey {

/// A player is stuck at every tick of any 8 seconds that they spend within 128 units of where those
/// began, or of the middle of the box round where they went.
class StuckMeter {
 public:
  explicit StuckMeter(int tick_rate) : window_(static_cast<std::size_t>(8 * tick_rate)) {}

  void add_living_tick(Vec3 position) {
    ++living_ticks_;
    ++uncounted_;
    trail_.push_back(position);
    if (trail_.size() > window_) trail_.pop_front();
    if (trail_.size() < window_ || !is_confined()) return;
    stuck_ticks_ += std::min(uncounted_, window_);
    uncounted_ = 0;
  }

  void end_life() { trail_.clear(); }

  std::size_t living_ticks() const { return living_ticks_; }
  std::size_t stuck_ticks() const { return stuck_ticks_; }

 private:
  static constexpr float radius = 128;

  bool is_confined() const {
    if (distance(trail_.front(), trail_.back()) > 2 * radius) return false;
    Box box{trail_.front(), trail_.front()};
    for (const Vec3 point : trail_) box = box.merged({point, point});
    const auto is_round = [this](Vec3 spot) {
      return std::ranges::all_of(trail_,
                                 [&](Vec3 point) { return distance(point, spot) <= radius; });
    };
    return is_round(trail_.front()) || is_round(box.centre());
  }

  std::size_t window_;
  std::deque<Vec3> trail_;
  std::size_t living_ticks_ = 0;
  std::size_t stuck_ticks_ = 0;
  std::size_t uncounted_ = 0;  ///< ticks since the last that counted as stuck
};

}  // namespace tallyho::survey
