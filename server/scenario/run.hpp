// Runs a scenario.
#pragma once

#include <functional>

#include "server/scenario/scenario.hpp"

namespace tallyho::scenario {

struct RunOutput {
  std::function<void(std::string_view)> tick;  ///< a line of JSON; it may be empty
  std::function<void(std::string_view)> note;  ///< a warning, a script's line, or a failure
};

/// False if it has expectations, and one was not met or a script failed. Throws InputError for a
/// player or an animal that has no room.
bool run_scenario(Scenario scenario, const RunOutput& output);

}  // namespace tallyho::scenario
