// The server's metrics, and their text for Prometheus.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <utility>

#include "protocol/transport/transport.hpp"
#include "server/net/net_stats.hpp"
#include "server/store/profile_service.hpp"
#include "shared/sim/match/event.hpp"
#include "shared/util/io/clock.hpp"
#include "shared/util/names.hpp"

namespace tallyho::ops {

enum class TickPhase : std::uint8_t { receive, simulate, replicate, flush, publish };

constexpr auto names_of(TickPhase) {
  return std::to_array<std::string_view>({"receive", "simulate", "replicate", "flush", "publish"});
}

/// Times the phases of one tick, which run back to back from when it is made.
class TickTimer {
 public:
  template <typename Work>
  void run(TickPhase phase, Work work) {
    work();
    const Nanoseconds start = std::exchange(end_, clock_now());
    times_[index_of(phase)] = to_seconds(end_ - start);
  }

  const std::array<Seconds, count_of<TickPhase>>& times() const { return times_; }
  Nanoseconds end() const { return end_; }

 private:
  Nanoseconds end_ = clock_now();
  std::array<Seconds, count_of<TickPhase>> times_{};
};

/// A tick that has not ended for this long has stalled.
constexpr Seconds stall_time = 2;

template <const auto& Bounds>
struct Histogram {
  static constexpr const auto& bounds = Bounds;

  /// Each counts the values up to its bound that are in no earlier one. The last has no bound.
  std::array<std::uint64_t, Bounds.size() + 1> counts{};
  double sum = 0;

  void add(double value) {
    ++counts[std::ranges::lower_bound(bounds, value) - bounds.begin()];
    sum += value;
  }
};

/// Ten steps to the decade, so a percentile is read to within an eighth or so.
inline constexpr std::array tick_bounds{
    25e-6,  40e-6,  50e-6,  63e-6,  80e-6,  100e-6, 125e-6,  160e-6,    200e-6, 250e-6,
    320e-6, 400e-6, 500e-6, 630e-6, 800e-6, 1e-3,   1.25e-3, 1.6e-3,    2e-3,   2.5e-3,
    3.2e-3, 4e-3,   5e-3,   6.3e-3, 8e-3,   10e-3,  12.5e-3, 15.625e-3, 20e-3,  25e-3,
    32e-3,  40e-3,  50e-3,  63e-3,  100e-3, 250e-3, 1.0};
inline constexpr std::array round_trip_bounds{0.005, 0.01, 0.02, 0.035, 0.05, 0.075,
                                              0.1,   0.15, 0.2,  0.3,   0.5,  1.0};
inline constexpr std::array loss_bounds{0.001, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5};

enum class ServiceState : std::uint8_t { open, draining, stopping };

constexpr auto names_of(ServiceState) {
  return std::to_array<std::string_view>({"open", "draining", "stopping"});
}

struct ResultCounts {
  std::uint64_t waiting = 0;
  std::uint64_t sent = 0;
  std::uint64_t dropped = 0;
};

/// The numbers behind health checks and metrics. Counts are since the server started.
struct Metrics {
  Nanoseconds last_tick = clock_now();
  ServiceState service = ServiceState::open;
  int tick_rate = 0;
  int players = 0;  ///< bots aside
  int bots = 0;
  int max_players = 0;

  Histogram<tick_bounds> tick_time;
  std::array<Seconds, count_of<TickPhase>> phase_time{};
  Seconds slowest_tick = 0;  ///< of the last whole second
  std::uint64_t overruns = 0;
  std::uint64_t late_ticks = 0;

  protocol::Traffic traffic;
  net::NetStats net;
  Histogram<round_trip_bounds> round_trip;  ///< of each player, once a second
  Histogram<loss_bounds> loss;
  store::Health store;
  ResultCounts results;
  std::array<std::uint64_t, count_of<EventType>> events{};
};

inline bool has_stalled(Nanoseconds last_tick) {
  return to_seconds(clock_now() - last_tick) > stall_time;
}

/// The metrics, and the process's own, in Prometheus's text format.
std::string metrics_text(const Metrics& metrics);

}  // namespace tallyho::ops
