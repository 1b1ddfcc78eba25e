#pragma once

#include "server/level/source.hpp"

namespace tallyho::level {

/// Whether entities of this class block players, where their shapes do.
bool is_solid_class(std::string_view class_name);

/// Fills in the level's solids, its bounds, and the hurt volumes that are lava.
void add_solids(Source& source, Level& level);

}  // namespace tallyho::level
