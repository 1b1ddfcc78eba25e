// Chooses the off-mesh links of a navigation graph.
#pragma once

#include "shared/nav/nav_graph.hpp"

namespace tallyho::nav {

/// Adds each candidate that saves a long way round and that works when it is tried, until a fixed
/// budget of work is spent.
void add_links(NavGraph& graph, const SimSettings& settings, std::span<const Vec3> landmarks);

}  // namespace tallyho::nav
