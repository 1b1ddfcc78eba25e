#include "client-stub/library/view_clock.hpp"

#include <algorithm>
#include <cmath>

namespace tallyho::client {
namespace {

constexpr double offset_smoothing = 0.02;
/// Past this, the server has stalled or the route has changed, and easing over would take too long.
constexpr Seconds snap_error = 0.25;
/// One late snapshot says little about the next.
constexpr double max_error_ticks = 4;

}  // namespace

ViewClock::ViewClock(int tick_rate, int interpolation_ms, Tick first, Seconds now)
    : tick_rate_(tick_rate),
      delay_(interpolation_ms * tick_rate / 1000.0),
      offset_(static_cast<double>(first) - now * tick_rate) {}

void ViewClock::observe(Tick tick, Seconds now) {
  const double error = static_cast<double>(tick) - now * tick_rate_ - offset_;
  if (std::abs(error) > snap_error * tick_rate_) {
    offset_ += error;
    return;
  }
  const double bounded = std::clamp(error, -max_error_ticks, max_error_ticks);
  offset_ += bounded * offset_smoothing;
  jitter_ += (std::abs(bounded) - jitter_) * offset_smoothing;
}

}  // namespace tallyho::client
