// What is counted of bots, in total and for each interval of a run.
#pragma once

#include <cstdint>

#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// 0 when there is nothing to divide by.
template <typename Amount, typename Per>
double ratio(Amount amount, Per per) {
  return per > 0 ? static_cast<double>(amount) / static_cast<double>(per) : 0;
}

/// Sums over all bots while they play. One less an earlier one covers the time between.
struct Counters {
  Seconds client_seconds = 0;
  Seconds alive_seconds = 0;
  double distance = 0;  ///< level, and while alive
  double round_trip_ms_seconds = 0;
  std::uint64_t snapshots = 0;
  std::uint64_t bytes_down = 0;
  std::uint64_t bytes_up = 0;

  double per_client_second(std::uint64_t count) const { return ratio(count, client_seconds); }
  double mean_speed() const { return ratio(distance, alive_seconds); }
  double mean_round_trip_ms() const { return ratio(round_trip_ms_seconds, client_seconds); }

  friend Counters operator-(const Counters& a, const Counters& b) {
    return {a.client_seconds - b.client_seconds,
            a.alive_seconds - b.alive_seconds,
            a.distance - b.distance,
            a.round_trip_ms_seconds - b.round_trip_ms_seconds,
            a.snapshots - b.snapshots,
            a.bytes_down - b.bytes_down,
            a.bytes_up - b.bytes_up};
  }
};

/// The worst that any bot has seen.
struct Peaks {
  Seconds snapshot_gap = 0;
  int round_trip_ms = 0;
};

/// A short interval of a run.
struct Interval {
  Seconds end = 0;  ///< since the run began
  Seconds length = 0;
  int playing = 0;
  Counters counters;
  Peaks peaks;
  std::uint64_t corrections = 0;
  std::uint64_t mispredictions = 0;
  Seconds late = 0;  ///< by which the generator fell behind
};

}  // namespace tallyho::client
