// The HTML report of a load test.
#pragma once

#include "client-stub/tools/bots/counters.hpp"
#include "client-stub/tools/report/page.hpp"

namespace tallyho::report {

/// What a server's metrics say of an interval.
struct ServerInterval {
  Seconds end = 0;  ///< since the run began
  double ticks = 0;
  double overruns = 0;
  double tick_mean_ms = 0;
  double tick_p99_ms = 0;
  Seconds cpu = 0;
  double cpu_percent = 0;
  double memory_mib = 0;  ///< at its end
  double memory_growth_mib = 0;
};

/// Gathers a run of bots as it goes, in bounded memory, and draws it.
class LoadReport {
 public:
  void add(const client::Interval& interval);
  void add(const ServerInterval& interval);

  std::string html(const Summary& summary) const;

 private:
  static constexpr Series::Keep highest = Series::Keep::highest;

  void add_tick_time(Page& page) const;

  Seconds end_ = 0;
  Series playing_;
  Series down_;
  Series up_;
  Series round_trip_;
  Series worst_round_trip_{highest};
  Series gap_;
  Series worst_gap_{highest};
  Series corrections_;
  Series mispredictions_{highest};
  Series late_{highest};

  Series tick_;
  Series tick_p99_{highest};
  Series cpu_;
  Series memory_{highest};
};

}  // namespace tallyho::report
