#pragma once

#include <array>
#include <utility>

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

}  // namespace tallyho::ops
