// The parts of a profile that have no fixed set of names, as the JSON that a column and an export
// hold them in.
#pragma once

#include <nlohmann/json.hpp>

#include "shared/sim/match/totals.hpp"

namespace tallyho::store {

inline nlohmann::json to_json(const AccountValues& values) {
  nlohmann::json json = nlohmann::json::object();
  for (const auto& [key, value] : values) {
    if (const auto* text = std::get_if<std::string>(&value)) json[key] = *text;
    if (const auto* number = std::get_if<std::int64_t>(&value)) json[key] = *number;
  }
  return json;
}

/// Throws one of the JSON library's exceptions unless it is an object of strings and numbers.
inline AccountValues values_from(const nlohmann::json& json) {
  AccountValues values;
  for (const auto& [key, value] : json.get_ref<const nlohmann::json::object_t&>()) {
    values[key] = value.is_string() ? AccountValue(value.get<std::string>())
                                    : AccountValue(value.get<std::int64_t>());
  }
  return values;
}

}  // namespace tallyho::store
