// What a scenario expects of its own output.
#pragma once

#include <nlohmann/json.hpp>

#include "server/scenario/fields.hpp"

namespace tallyho::scenario {

/// One [[expect]]: of a value at a tick, or of how many events of a kind there have been by then.
class Expectation {
 public:
  /// Throws InputError with the file, line and cause. The scenario runs for `ticks`.
  Expectation(const Field& entry, int tick_rate, int ticks);

  int line() const { return line_; }

  /// Takes each tick's output in turn. At its own tick, says how it has failed, if it has.
  std::optional<std::string> check(const nlohmann::json& output);

 private:
  bool is_met_by(const nlohmann::json& found) const;
  std::string wanted() const;

  int line_;
  int tick_;
  std::string path_;
  nlohmann::json event_;  ///< fields that an event must have; null when there is a path
  int events_seen_ = 0;
  std::optional<nlohmann::json> equal_to_;
  std::optional<double> at_least_;
  std::optional<double> at_most_;
};

}  // namespace tallyho::scenario
