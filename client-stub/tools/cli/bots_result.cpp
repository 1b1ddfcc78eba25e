#include "client-stub/tools/cli/bots_result.hpp"

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho::client {
namespace {

constexpr double tolerable_late_percent = 1;

/// Null when nothing was measured, which must not pass for a perfect score.
Json measured(bool known, double figure) { return known ? Json(figure) : Json(); }

Json share_of(Share share) {
  return measured(share.samples > 0, ratio(share.count, share.samples));
}

Json swarm_figures(const SwarmTotals& totals) {
  Json result{{"connected", totals.connected},
              {"dropped", totals.dropped},
              {"refused", totals.refused},
              {"churned", totals.churned}};
  result.update(to_json(totals.clients.prediction));
  result["mean_speed"] = totals.mean_speed();
  result["snapshots_per_client_s"] = totals.per_client_second(totals.snapshots);
  result["entity_age_p99_ms"] = totals.entity_age_ms.percentile(99);
  result["bytes_down_per_client_s"] = totals.per_client_second(totals.bytes_down);
  result["bytes_up_per_client_s"] = totals.per_client_second(totals.bytes_up);
  result["round_trip_ms"] = totals.mean_round_trip_ms();
  const Histogram& errors = totals.interpolation_error;
  result["interpolation_error_p50"] = measured(errors.total() > 0, errors.percentile(50));
  result["interpolation_error_p99"] = measured(errors.total() > 0, errors.percentile(99));
  result["interpolation_samples"] = errors.total();
  result["interpolation_unseen"] = totals.unseen_players;
  result["visible_missing_share"] = share_of(totals.visible_missing);
  result["hidden_withheld_share"] = share_of(totals.hidden_withheld);
  return result;
}

Json server_figures(const std::optional<report::ServerInterval>& read, double mean_bots) {
  const bool known = read.has_value();
  const report::ServerInterval server = read.value_or(report::ServerInterval{});
  const double client_ticks = server.ticks * mean_bots;
  return {{"server_tick_mean_ms", measured(known, server.tick_mean_ms)},
          {"server_tick_p99_ms", measured(known, server.tick_p99_ms)},
          {"server_tick_overruns", known ? Json(std::llround(server.overruns)) : Json()},
          {"server_cpu_percent", measured(known, server.cpu_percent)},
          {"server_cpu_us_per_client_tick",
           measured(client_ticks > 0, 1e6 * ratio(server.cpu, client_ticks))},
          {"server_memory_mib", measured(known, server.memory_mib)},
          {"server_memory_growth_mib", measured(known, server.memory_growth_mib)}};
}

}  // namespace

Json BotsResult::json() const {
  Json result = swarm_figures(totals);
  result["completed"] = generator.completed;
  result["measured_seconds"] = generator.elapsed;
  result["generator_late_percent"] = generator.late_percent();
  result["generator_cpu_percent"] = generator.cpu_percent();
  if (has_metrics)
    result.update(server_figures(server, ratio(totals.client_seconds, generator.elapsed)));
  return result;
}

report::Summary BotsResult::summary(std::span<const Threshold> thresholds) const {
  const Json result = json();
  report::Summary summary{.figures = figures_of(result)};
  for (const auto& [why, count] : totals.endings)
    summary.failures.push_back(fmt::format("{} of the bots ended ({})", count, why));
  if (const auto& mismatch = totals.clients.prediction.first_mismatch)
    summary.failures.push_back("a bot mispredicted at " + explain(*mismatch));
  if (totals.client_seconds == 0) summary.failures.emplace_back("it ended before any measuring");
  for (const Threshold& threshold : thresholds) {
    const Json& figure = result.at(threshold.key());
    const auto number = figure.is_null() ? std::nullopt : std::optional(figure.get<double>());
    if (const auto failure = threshold.failure(number)) summary.failures.push_back(*failure);
  }

  if (!generator.completed) {
    summary.ending = report::Ending::cut_short;
    summary.warnings.push_back(fmt::format("the run was cut short, after {:.1f} s of {:g}",
                                           generator.elapsed, asked_seconds));
  }
  if (generator.late_percent() > tolerable_late_percent) {
    summary.warnings.push_back(
        fmt::format("the generator fell behind for {:.1f}% of the run, so the figures show its "
                    "limits as well as the server's",
                    generator.late_percent()));
  }
  if (!metrics_trouble.empty())
    summary.warnings.push_back("the server's figures have gaps: " + metrics_trouble);
  return summary;
}

std::vector<Threshold> parse_thresholds(std::span<const std::string> texts, bool has_metrics) {
  const Json every = BotsResult{.has_metrics = true}.json();
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : every.get_ref<const Json::object_t&>()) {
    if (!value.is_object() && !value.is_boolean() && key != "first_mismatch")
      keys.emplace_back(key);
  }
  std::vector<Threshold> thresholds;
  try {
    for (const std::string& text : texts) {
      const std::string& key = thresholds.emplace_back(text, keys).key();
      if (key.starts_with("server_") && !has_metrics) throw InputError(key + " needs --metrics");
    }
  } catch (const InputError& error) {
    throw InputError("--fail-if", 0, error.what());
  }
  return thresholds;
}

}  // namespace tallyho::client
