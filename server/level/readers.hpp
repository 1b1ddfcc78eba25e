// One reader for each level format. All give a Source.
#pragma once

#include <string_view>

#include "server/level/source.hpp"

namespace tallyho::level {

/// Reads the text of a .map in the Standard, Valve 220, Quake II or Quake III dialect.
void read_map(std::string_view text, Source& source);

/// Reads a compiled level of Quake III (IBSP 46) or Enemy Territory (IBSP 47).
void read_bsp(std::string_view bytes, Source& source);

/// Reads the default scene of a .gltf or .glb. Its (x, y, z) becomes the world's (x, -z, y).
void read_gltf(std::string_view bytes, double units_per_metre, Source& source);

}  // namespace tallyho::level
