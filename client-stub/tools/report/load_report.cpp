#include "client-stub/tools/report/load_report.hpp"

#include <algorithm>

namespace tallyho::report {

void LoadReport::add(const client::Interval& interval) {
  using client::ratio;
  const client::Counters& counters = interval.counters;
  end_ = interval.end;
  playing_.add(end_, interval.playing);
  corrections_.add(end_, ratio(interval.corrections, interval.length));
  mispredictions_.add(end_, ratio(interval.mispredictions, interval.length));
  late_.add(end_, 100 * ratio(interval.late, interval.length));
  if (counters.client_seconds == 0) return;
  down_.add(end_, counters.per_client_second(counters.bytes_down) / 1000);
  up_.add(end_, counters.per_client_second(counters.bytes_up) / 1000);
  round_trip_.add(end_, counters.mean_round_trip_ms());
  worst_round_trip_.add(end_, interval.peaks.round_trip_ms);
  worst_gap_.add(end_, 1000 * interval.peaks.snapshot_gap);
  if (counters.snapshots > 0)
    gap_.add(end_, 1000 * ratio(counters.client_seconds, counters.snapshots));
}

void LoadReport::add(const ServerInterval& interval) {
  end_ = std::max(end_, interval.end);
  tick_.add(interval.end, interval.tick_mean_ms);
  tick_p99_.add(interval.end, interval.tick_p99_ms);
  cpu_.add(interval.end, interval.cpu_percent);
  memory_.add(interval.end, interval.memory_mib);
}

void LoadReport::add_tick_time(Page& page) const {
  Chart gaps{"Gap between snapshots",
             "ms",
             {{"longest", amber, worst_gap_.points()}, {"mean", blue, gap_.points()}}};
  if (tick_.points().empty()) {
    gaps.note = "This is all that clients can see of the tick. Give --metrics for the tick time.";
  } else {
    page.add({"Tick time",
              "ms",
              {{"99th percentile", amber, tick_p99_.points()}, {"mean", blue, tick_.points()}}},
             Page::Width::full);
    page.add({"Server CPU", "% of a core", {{"", blue, cpu_.points()}}});
    page.add({"Server memory", "MiB", {{"", blue, memory_.points()}}});
  }
  page.add(gaps);
}

std::string LoadReport::html(const Summary& summary) const {
  Page page("Tallyho load test", end_);
  add_tick_time(page);
  page.add({"Traffic",
            "kB/s for each bot",
            {{"up", amber, up_.points()}, {"down", blue, down_.points()}}});
  page.add(
      {"Latency",
       "round trip, ms",
       {{"worst bot", amber, worst_round_trip_.points()}, {"mean", blue, round_trip_.points()}}});
  page.add({"Corrections",
            "a second, over all bots",
            {{"corrections", blue, corrections_.points()},
             {"mispredictions", red, mispredictions_.points()}}});
  page.add({"Bots playing", "", {{"", blue, playing_.points()}}});
  page.add({"Generator behind", "% of the time", {{"", grey, late_.points()}}});
  return page.html(summary);
}

}  // namespace tallyho::report
