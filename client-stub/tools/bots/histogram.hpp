// Percentiles of a load test's measures.
#pragma once

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <vector>

namespace tallyho::client {

/// Counts values in equal steps from 0, for percentiles in constant memory. Larger values count
/// as `limit`.
class Histogram {
 public:
  Histogram(double step, double limit)
      : step_(step), counts_(static_cast<std::size_t>(limit / step) + 1) {}

  /// Rounds up, so that no percentile flatters.
  void add(double value) {
    assert(!std::isnan(value));
    const double last = static_cast<double>(counts_.size() - 1);
    ++counts_[static_cast<std::size_t>(std::clamp(std::ceil(value / step_), 0.0, last))];
    ++total_;
  }

  /// 0 when nothing was added.
  double percentile(double percent) const {
    assert(percent >= 0 && percent <= 100);
    std::uint64_t seen = 0;
    for (std::size_t i = 0; i < counts_.size(); ++i) {
      seen += counts_[i];
      if (static_cast<double>(seen) * 100 >= static_cast<double>(total_) * percent)
        return static_cast<double>(i) * step_;
    }
    return 0;
  }

  std::uint64_t total() const { return total_; }

 private:
  double step_;
  std::vector<std::uint64_t> counts_;
  std::uint64_t total_ = 0;
};

}  // namespace tallyho::client
