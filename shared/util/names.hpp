// Names for enum values.
#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

#include "shared/util/result.hpp"
#include "shared/util/text.hpp"

namespace tallyho {

// An enum that counts from 0 gets its names from an overload beside it:
//
//   constexpr auto names_of(Team) { return std::to_array<std::string_view>({"red", "blue"}); }

template <typename Enum>
constexpr std::size_t count_of = names_of(Enum{}).size();

template <typename Enum>
constexpr std::size_t index_of(Enum value) {
  return static_cast<std::size_t>(value);
}

/// False for a value from a peer that is newer than this build.
template <typename Enum>
constexpr bool is_known(Enum value) {
  return index_of(value) < count_of<Enum>;
}

template <typename Enum>
constexpr std::string_view name_of(Enum value) {
  return is_known(value) ? names_of(value)[index_of(value)] : "unknown";
}

/// Ignores letter case.
template <typename Enum>
std::optional<Enum> from_name(std::string_view name) {
  for (std::size_t i = 0; i < count_of<Enum>; ++i) {
    if (equal_ignoring_case(names_of(Enum{})[i], name)) return static_cast<Enum>(i);
  }
  return std::nullopt;
}

/// The error lists the choices.
template <typename Enum>
Result<Enum> parse_name(std::string_view name) {
  if (const auto value = from_name<Enum>(trim(name))) return *value;
  return input_failure(not_one_of(name, names_of(Enum{})));
}

}  // namespace tallyho
