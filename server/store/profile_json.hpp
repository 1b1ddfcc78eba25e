// Profiles and bans as JSON: for an export, the spool, and the columns with no fixed set of names.
#pragma once

#include <nlohmann/json.hpp>

#include "server/store/ban.hpp"

namespace tallyho::store {

nlohmann::json to_json(const AccountValues& values);
nlohmann::json to_json(const Profile& profile);
/// Without its kind.
nlohmann::json to_json(const Ban& ban);

// These throw one of the JSON library's exceptions when a part is missing, or of the wrong type.

AccountValues values_from(const nlohmann::json& json);
Profile profile_from(const nlohmann::json& json);
Ban ban_from(const nlohmann::json& json, BanKind kind);

}  // namespace tallyho::store
