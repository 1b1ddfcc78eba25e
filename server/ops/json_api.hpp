// All the JSON that the server reads and writes over HTTP.
#pragma once

#include "server/ops/admin_command.hpp"
#include "server/ops/report.hpp"

namespace tallyho::ops {

/// Without addresses, accounts or positions.
std::string public_status_json(const Report& report);
std::string admin_status_json(const Report& report);
std::string scene_json(const Scene& scene);

/// The plan, the navmesh and the shapes of the movers. Slow for a large level.
std::string level_json(const game::Arena& arena, protocol::Epoch epoch, std::string_view mode);

/// Throws InputError, naming the field and the cause.
AdminCommand parse_admin_command(AdminAction action, std::string_view body);
std::string result_json(AdminAction action, const AdminResult& result);

std::string agones_list_json(const std::vector<std::string>& values);

}  // namespace tallyho::ops
