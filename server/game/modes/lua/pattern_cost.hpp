// What a match of one of Lua's patterns will cost. No hook runs inside Lua's own matcher, and a
// short pattern can backtrack for years, so its search is first walked here with a limit.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace tallyho::game::lua {

enum class Search : std::uint8_t {
  first,       ///< string.find and string.match
  every,       ///< string.gsub
  unanchored,  ///< string.gmatch, for which ^ is a character like any other
};

/// The steps that it takes, or some number over `limit`. Nothing for a pattern that refers back to
/// a capture, which is not followed. A malformed one costs what comes before the fault.
std::optional<std::int64_t> pattern_cost(std::string_view subject, std::string_view pattern,
                                         std::size_t start, Search search, std::int64_t limit);

}  // namespace tallyho::game::lua
