// The server's metrics that a load test uses.
#pragma once

#include <map>
#include <optional>

#include "client-stub/tools/report/load_report.hpp"

namespace tallyho::client {

/// A server's /metrics at one moment.
struct ServerReading {
  Seconds time = 0;                        ///< since the run began
  std::map<Seconds, double> ticks_within;  ///< how many have taken no longer than each bound
  Seconds tick_seconds = 0;
  double ticks = 0;
  double overruns = 0;
  Seconds cpu = 0;
  double memory_bytes = 0;
};

/// From Prometheus' text format. Throws EnvironmentError when a metric is missing.
ServerReading parse_reading(std::string_view metrics, Seconds time);

/// Nothing when no tick ran between the two, or the server was restarted.
std::optional<report::ServerInterval> interval_between(const ServerReading& from,
                                                       const ServerReading& to);

}  // namespace tallyho::client
