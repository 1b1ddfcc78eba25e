#pragma once

#include <nlohmann/json.hpp>

#include "client-stub/library/predictor.hpp"

namespace tallyho::client {

using Json = nlohmann::ordered_json;

Json to_json(const PredictionStats& stats);

/// To stdout: as one line of JSON, or as a list for people.
void print_result(const Json& result, bool as_json);

/// "tick 12: velocity.x was predicted as 50.15625 but is 50".
std::string explain(const Mismatch& mismatch);

}  // namespace tallyho::client
