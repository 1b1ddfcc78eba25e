// The match as JSON: for the status routes, the live view and the backend.
#pragma once

#include "server/ops/match_result.hpp"
#include "server/ops/report.hpp"

namespace tallyho::ops {

/// Without addresses, accounts or positions.
std::string public_status_json(const Report& report);
std::string admin_status_json(const Report& report);
std::string scene_json(const Scene& scene);

/// The plan, the navmesh and the shapes of the movers. Slow for a large level.
std::string level_json(const game::Arena& arena, protocol::Epoch epoch, std::string_view mode);

std::string match_result_json(const MatchResult& result);

}  // namespace tallyho::ops
