#include "client-stub/tools/report/load_report.hpp"

#include <algorithm>

namespace tallyho::report {

void LoadReport::add(const client::Stretch& stretch) {
  using client::ratio;
  const client::Tally& tally = stretch.tally;
  end_ = stretch.end;
  playing_.add(end_, stretch.playing);
  corrections_.add(end_, ratio(stretch.corrections, stretch.length));
  mispredictions_.add(end_, ratio(stretch.mispredictions, stretch.length));
  late_.add(end_, 100 * ratio(stretch.late, stretch.length));
  if (tally.client_seconds == 0) return;
  down_.add(end_, tally.per_client_second(tally.bytes_down) / 1000);
  up_.add(end_, tally.per_client_second(tally.bytes_up) / 1000);
  round_trip_.add(end_, tally.mean_round_trip_ms());
  worst_round_trip_.add(end_, stretch.peaks.round_trip_ms);
  worst_gap_.add(end_, 1000 * stretch.peaks.snapshot_gap);
  if (tally.snapshots > 0) gap_.add(end_, 1000 * ratio(tally.client_seconds, tally.snapshots));
}

void LoadReport::add(const ServerStretch& stretch) {
  end_ = std::max(end_, stretch.end);
  tick_.add(stretch.end, stretch.tick_mean_ms);
  tick_p99_.add(stretch.end, stretch.tick_p99_ms);
  cpu_.add(stretch.end, stretch.cpu_percent);
  memory_.add(stretch.end, stretch.memory_mib);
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
