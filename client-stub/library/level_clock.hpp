// Turns the server's ticks into the level's own, by which its movers go.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>

#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// The two keep pace in a match. They do not in a playback that is paused or sped up, so the last
/// few snapshots are remembered, and time is interpolated as entities are.
class LevelClock {
 public:
  /// For each snapshot, in order.
  void observe(Tick tick, std::optional<Tick> level_tick) {
    const Tick start = level_tick ? tick - *level_tick : samples_.front().start;
    std::shift_right(samples_.begin(), samples_.end(), 1);
    samples_.front() = {tick, start};
    count_ = std::min(count_ + 1, samples_.size());
  }

  /// As of the newest snapshot.
  Tick newest() const { return samples_.front().tick - samples_.front().start; }

  double at(double time) const {
    const auto as_time = [](Tick tick) { return static_cast<double>(tick); };
    std::size_t later = 0;
    while (later + 1 < count_ && as_time(samples_[later + 1].tick) >= time) ++later;
    const Sample& to = samples_[later];
    const Sample& from = samples_[std::min(later + 1, count_ - 1)];
    const double span = std::max(1.0, as_time(to.tick - from.tick));
    const double share = std::clamp((time - as_time(from.tick)) / span, 0.0, 1.0);
    return time - std::lerp(as_time(from.start), as_time(to.start), share);
  }

 private:
  struct Sample {
    Tick tick = 0;
    Tick start = 0;  ///< the tick that the level's 0 would be
  };

  std::array<Sample, 16> samples_;  ///< the newest first
  std::size_t count_ = 0;
};

}  // namespace tallyho::client
