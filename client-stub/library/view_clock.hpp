// The interpolation delay, and the clock that keeps it.
#pragma once

#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// The moment at which others are shown: a steady distance behind the snapshots as they arrive, and
/// further when they arrive unevenly.
class ViewClock {
 public:
  ViewClock(int tick_rate, int interpolation_ms, Tick first, Seconds now);

  /// `tick` is the newest that has arrived by `now`.
  void observe(Tick tick, Seconds now);

  /// In ticks.
  double view_time(Seconds now) const { return now * tick_rate_ + offset_ - delay_ - 2 * jitter_; }

 private:
  int tick_rate_;
  double delay_;
  double offset_;
  double jitter_ = 0;
};

}  // namespace tallyho::client
