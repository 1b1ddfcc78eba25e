// Rate limiting.
#pragma once

#include <algorithm>
#include <cassert>
#include <limits>

#include "shared/util/ticks.hpp"

namespace tallyho {

struct Rate {
  double per_second = 1;
  double burst = 1;
};

/// A token bucket, kept as the time at which it will be full again.
class RateLimit {
 public:
  bool allow(Seconds now, Rate rate) {
    assert(rate.per_second > 0 && rate.burst >= 1);
    const Seconds refilled = std::max(full_at_, now) + 1 / rate.per_second;
    // The half token keeps rounding from costing the last of a burst.
    if ((refilled - now) * rate.per_second > rate.burst + 0.5) return false;
    full_at_ = refilled;
    return true;
  }

 private:
  Seconds full_at_ = std::numeric_limits<Seconds>::lowest();
};

}  // namespace tallyho
