#pragma once

#include <string_view>

#include "server/level/source.hpp"

namespace tallyho::level {

/// Reads the text of a .map in the Standard, Valve 220, Quake II or Quake III dialect.
void read_map(std::string_view text, Source& source);

}  // namespace tallyho::level
