#pragma once

#include <string_view>

#include "server/level/source.hpp"

namespace tallyho::level {

/// Reads the default scene of a .gltf or .glb. Its (x, y, z) becomes the world's (x, -z, y).
void read_gltf(std::string_view bytes, double units_per_metre, Source& source);

}  // namespace tallyho::level
