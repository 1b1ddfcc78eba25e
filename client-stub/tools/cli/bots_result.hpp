// The result that `bots` prints.
#pragma once

#include "client-stub/tools/cli/load_run.hpp"
#include "client-stub/tools/cli/results.hpp"
#include "client-stub/tools/cli/thresholds.hpp"
#include "client-stub/tools/report/load_report.hpp"

namespace tallyho::client {

/// Everything that a run of bots found out.
struct BotsResult {
  SwarmTotals totals;
  GeneratorLoad generator;
  Seconds asked_seconds = 0;
  bool has_metrics = false;
  std::optional<report::ServerInterval> server;  ///< empty when the metrics could not be read
  std::string metrics_trouble;

  Json json() const;
  report::Summary summary(std::span<const Threshold> thresholds) const;
};

/// Throws InputError for one that a run could never be held to.
std::vector<Threshold> parse_thresholds(std::span<const std::string> texts, bool has_metrics);

}  // namespace tallyho::client
