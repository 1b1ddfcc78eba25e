#include "client-stub/tools/cli/server_reading.hpp"

#include <cmath>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

namespace tallyho::client {
namespace {

constexpr std::string_view bucket_prefix = "tallyho_tick_duration_seconds_bucket{le=\"";

/// As Prometheus does it: the ticks in a bucket are taken to be spread evenly over it.
Seconds tick_quantile(const ServerReading& from, const ServerReading& to, double share) {
  const double rank = share * (to.ticks - from.ticks);
  Seconds lower = 0;
  double below = 0;
  for (const auto& [bound, total] : to.ticks_within) {
    const auto earlier = from.ticks_within.find(bound);
    const double within = total - (earlier == from.ticks_within.end() ? 0 : earlier->second);
    if (within >= rank) return std::lerp(lower, bound, (rank - below) / (within - below));
    lower = bound;
    below = within;
  }
  return lower;
}

}  // namespace

ServerReading parse_reading(std::string_view metrics, Seconds time) {
  ServerReading reading{time};
  std::map<std::string_view, double*> wanted{
      {"tallyho_tick_duration_seconds_sum", &reading.tick_seconds},
      {"tallyho_tick_duration_seconds_count", &reading.ticks},
      {"tallyho_tick_overruns_total", &reading.overruns},
      {"process_cpu_seconds_total", &reading.cpu},
      {"process_resident_memory_bytes", &reading.memory_bytes}};
  for (const std::string_view line : split(metrics, "\n")) {
    const auto words = split(line, " ");
    const auto value = words.size() > 1 ? parse_number(words[1]) : std::nullopt;
    if (!value) continue;
    if (const auto field = wanted.extract(words[0])) *field.mapped() = *value;
    if (!line.starts_with(bucket_prefix)) continue;
    const std::string_view rest = line.substr(bucket_prefix.size());
    if (const auto bound = parse_number(rest.substr(0, rest.find('"'))))
      reading.ticks_within[*bound] = *value;
  }
  if (!wanted.empty()) throw EnvironmentError(fmt::format("it has no {}", wanted.begin()->first));
  if (reading.ticks_within.empty()) throw EnvironmentError("it has no buckets of tick times");
  return reading;
}

std::optional<report::ServerInterval> interval_between(const ServerReading& from,
                                                       const ServerReading& to) {
  const double ticks = to.ticks - from.ticks;
  const Seconds cpu = to.cpu - from.cpu;
  if (ticks <= 0 || cpu < 0) return std::nullopt;
  return {{.end = to.time,
           .ticks = ticks,
           .overruns = to.overruns - from.overruns,
           .tick_mean_ms = 1000 * (to.tick_seconds - from.tick_seconds) / ticks,
           .tick_p99_ms = 1000 * tick_quantile(from, to, 0.99),
           .cpu = cpu,
           .cpu_percent = 100 * ratio(cpu, to.time - from.time),
           .memory_mib = to.memory_bytes / mebibyte,
           .memory_growth_mib = (to.memory_bytes - from.memory_bytes) / mebibyte}};
}

}  // namespace tallyho::client
