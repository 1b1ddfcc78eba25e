// The fixed timestep.
#pragma once

#include "shared/util/io/clock.hpp"

namespace tallyho::runtime {

/// When each tick is due. Deadlines are counted from the start, not from each other, so they never
/// drift, even at a rate that does not divide a second.
class TickSchedule {
 public:
  TickSchedule(int tick_rate, Nanoseconds start) : rate_(tick_rate), start_(start) {}

  Nanoseconds deadline() const {
    return start_ + next_ / rate_ * second + next_ % rate_ * second / rate_;
  }

  /// After each tick. A short delay is made up by running ticks back to back. After a long one
  /// that would only add to the load, so the ticks that were missed are given up; returns how many.
  std::int64_t advance(Nanoseconds now) {
    ++next_;
    const Nanoseconds late = now - deadline();
    if (late <= max_catch_up) return 0;
    const std::int64_t missed = late / second * rate_ + late % second * rate_ / second;
    next_ += missed;
    return missed;
  }

 private:
  static constexpr Nanoseconds second = 1'000'000'000;
  static constexpr Nanoseconds max_catch_up = second / 4;

  std::int64_t rate_;
  Nanoseconds start_;
  std::int64_t next_ = 0;
};

}  // namespace tallyho::runtime
