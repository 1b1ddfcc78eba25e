#include "client-stub/app/results.hpp"

#include <fmt/core.h>

namespace tallyho::client {
namespace {

std::string plain_text(const Json& value) {
  if (value.is_string()) return value.get<std::string>();
  if (value.is_number_float()) return fmt::format("{:.6g}", value.get<double>());
  if (!value.is_object()) return value.is_null() ? "none" : value.dump();
  std::string text;
  for (const auto& item : value.items()) {
    text += fmt::format("{}{} {}", text.empty() ? "" : ", ", item.key(), plain_text(item.value()));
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

void print_result(const Json& result, bool as_json) {
  if (as_json) return fmt::print("{}\n", result.dump());
  for (const auto& item : result.items())
    fmt::print("{:<26}{}\n", item.key(), plain_text(item.value()));
}

std::string explain(const Mismatch& mismatch) {
  return fmt::format("tick {}: {} was predicted as {} but is {}", mismatch.tick, mismatch.field,
                     mismatch.predicted, mismatch.actual);
}

}  // namespace tallyho::client
