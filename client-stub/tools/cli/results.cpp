#include "client-stub/tools/cli/results.hpp"

#include <limits>

#include <fmt/core.h>

namespace tallyho::client {
namespace {

/// Enough to tell apart the two sides of any mismatch.
constexpr int float_digits = std::numeric_limits<float>::max_digits10;

std::string plain_text(const Json& value, int digits = 6) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.{}g}", value.get<double>(), digits);
  if (!value.is_object()) return value.is_null() ? "none" : value.dump();
  std::string text;
  for (const auto& item : value.items()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", item.key(),
                        plain_text(item.value(), float_digits));
  }
  return text.empty() ? "none" : text;
}

}  // namespace

Json to_json(const PredictionStats& stats) {
  Json causes = Json::object();
  for (std::size_t cause = 0; cause < stats.corrections_by_cause.size(); ++cause) {
    const std::uint64_t count = stats.corrections_by_cause[cause];
    if (count > 0) causes[std::string(name_of(static_cast<Intervention>(cause)))] = count;
  }
  Json mismatch;
  if (const auto& first = stats.first_mismatch) {
    mismatch = {{"tick", first->tick},
                {"field", first->field},
                {"predicted", first->predicted},
                {"actual", first->actual}};
  }
  return {{"ticks_compared", stats.ticks_compared}, {"mispredictions", stats.mispredictions},
          {"corrections", stats.corrections()},     {"corrections_by_cause", causes},
          {"max_error", stats.max_error},           {"first_mismatch", mismatch}};
}

std::vector<std::pair<std::string, std::string>> figures_of(const Json& result) {
  std::vector<std::pair<std::string, std::string>> figures;
  for (const auto& item : result.items())
    figures.emplace_back(item.key(), plain_text(item.value()));
  return figures;
}

ExitCode print_result(const Json& result, const report::Summary& summary, bool as_json) {
  if (as_json) {
    fmt::print("{}\n", result.dump());
  } else {
    for (const auto& [name, value] : summary.figures) fmt::print("{:<31}{}\n", name, value);
  }
  std::fflush(stdout);
  for (const std::string& warning : summary.warnings)
    fmt::print(stderr, "tallyho-client: warning: {}\n", warning);
  for (const std::string& failure : summary.failures)
    fmt::print(stderr, "tallyho-client: {}\n", failure);
  return summary.failures.empty() ? ExitCode::success : ExitCode::check_failed;
}

std::string explain(const Mismatch& mismatch) {
  return fmt::format("tick {}: {} was predicted as {} but is {}", mismatch.tick, mismatch.field,
                     mismatch.predicted, mismatch.actual);
}

}  // namespace tallyho::client
