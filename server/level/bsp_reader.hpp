#pragma once

#include <string_view>

#include "server/level/source.hpp"

namespace tallyho::level {

/// Reads a compiled level of Quake III (IBSP 46) or Enemy Territory (IBSP 47).
void read_bsp(std::string_view bytes, Source& source);

}  // namespace tallyho::level
