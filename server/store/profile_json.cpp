#include "server/store/profile_json.hpp"

namespace tallyho::store {

/// A removal is null.
nlohmann::json to_json(const AccountValues& values) {
  nlohmann::json json = nlohmann::json::object();
  for (const auto& [key, value] : values) {
    nlohmann::json& entry = json[key];
    if (const auto* text = std::get_if<std::string>(&value)) entry = *text;
    if (const auto* number = std::get_if<std::int64_t>(&value)) entry = *number;
  }
  return json;
}

AccountValues values_from(const nlohmann::json& json) {
  AccountValues values;
  for (const auto& [key, value] : json.get_ref<const nlohmann::json::object_t&>()) {
    AccountValue& entry = values[key];
    if (value.is_string()) {
      entry = value.get<std::string>();
    } else if (!value.is_null()) {
      entry = value.get<std::int64_t>();
    }
  }
  return values;
}

nlohmann::json to_json(const Profile& profile) {
  const auto& [account, name, totals, updated_at] = profile;
  nlohmann::json json{{"account", account}, {"name", name}, {"updated_at", updated_at}};
  for (const Counter& counter : counters) json[counter.name] = totals.*counter.field;
  if (!totals.added_skill_xp.empty()) json["skills"] = totals.added_skill_xp;
  if (!totals.values.empty()) json["values"] = to_json(totals.values);
  return json;
}

Profile profile_from(const nlohmann::json& json) {
  Profile profile;
  json.at("account").get_to(profile.account);
  json.at("name").get_to(profile.name);
  json.at("updated_at").get_to(profile.updated_at);
  for (const Counter& counter : counters)
    json.at(counter.name).get_to(profile.totals.*counter.field);
  if (json.contains("skills")) json["skills"].get_to(profile.totals.added_skill_xp);
  if (json.contains("values")) profile.totals.values = values_from(json["values"]);
  return profile;
}

nlohmann::json to_json(const Ban& ban) {
  nlohmann::json json{{"target", ban.target}, {"reason", ban.reason}, {"expires_at", nullptr}};
  if (ban.expires_at) json["expires_at"] = *ban.expires_at;
  if (!ban.name.empty()) json["name"] = ban.name;
  return json;
}

Ban ban_from(const nlohmann::json& json, BanKind kind) {
  Ban ban{.name = json.value("name", ""), .kind = kind};
  json.at("target").get_to(ban.target);
  json.at("reason").get_to(ban.reason);
  if (!json.at("expires_at").is_null()) ban.expires_at = json["expires_at"].get<UnixTime>();
  return ban;
}

}  // namespace tallyho::store
