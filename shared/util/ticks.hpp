// The units of time.
#pragma once

#include <cassert>
#include <cstdint>

namespace tallyho {

/// A moment of the simulation. It is wide enough never to wrap.
using Tick = std::int64_t;

/// A reading of the caller's monotonic clock, or a length of time.
using Seconds = double;

constexpr int min_tick_rate = 20;
constexpr int max_tick_rate = 128;

/// How many ticks a duration lasts, rounded up.
constexpr int to_ticks(int milliseconds, int tick_rate) {
  assert(milliseconds >= 0 && tick_rate > 0);
  return static_cast<int>((std::int64_t{milliseconds} * tick_rate + 999) / 1000);
}

}  // namespace tallyho
