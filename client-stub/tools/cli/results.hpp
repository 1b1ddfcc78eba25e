// Prints a run's result as text or JSON, and gives its exit code.
#pragma once

#include <string>

#include <nlohmann/json.hpp>

#include "client-stub/library/predictor.hpp"
#include "client-stub/tools/report/page.hpp"
#include "shared/util/io/command_line.hpp"

namespace tallyho::client {

using Json = nlohmann::ordered_json;

Json to_json(const PredictionStats& stats);

/// Each key of a result, with its value as text for people.
std::vector<std::pair<std::string, std::string>> figures_of(const Json& result);

/// The result goes to stdout, as one line of JSON or as a list, and what went wrong to stderr.
ExitCode print_result(const Json& result, const report::Summary& summary, bool as_json);

/// "tick 12: velocity.x was predicted as 50.15625 but is 50".
std::string explain(const Mismatch& mismatch);

}  // namespace tallyho::client
