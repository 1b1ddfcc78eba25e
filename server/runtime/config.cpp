#include "server/runtime/config.hpp"

#include <limits>

#include <fmt/format.h>

#include "protocol/codec/messages.hpp"
#include "server/bots/bot_manager.hpp"
#include "server/store/database.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::runtime {
namespace {

Setting file_setting_for(const Setting& secret, std::string& path) {
  const auto parse = [&path, parse_secret = secret.parse](std::string_view text) {
    path = text;
    return path.empty() ? Result<>() : read_secret_file(path).and_then(parse_secret);
  };
  return {secret.key + "_file",
          "A file that holds " + secret.key + ".",
          "",
          SettingType::text,
          parse,
          [&path] { return path; }};
}

Setting reserved_accounts_setting(std::vector<std::string>& accounts) {
  const auto parse = [&accounts](std::string_view text) -> Result<> {
    std::vector<std::string> parsed;
    try {
      for (const std::string_view item : split(text, ","))
        parsed.push_back(store::parse_account(item));
    } catch (const InputError& error) {
      return input_failure(error.what());
    }
    accounts = std::move(parsed);
    return {};
  };
  return {"server.reserved_accounts",
          "Who may take a reserved slot.",
          "each key:HEX or token:SUBJECT",
          SettingType::list,
          parse,
          [&accounts] { return fmt::format("{}", fmt::join(accounts, ",")); }};
}

void describe_agones(SettingTable& table, AgonesSettings& settings) {
  table.add("agones.wait_for_allocation", settings.wait_for_allocation,
            "Whether players are let in only once the GameServer is allocated.");
  table.add("agones.empty_ms", settings.empty_ms, {0, 86400000},
            "How long an allocated server may be empty before it shuts down; 0 for ever.");
}

}  // namespace

void describe(SettingTable& table, AuthSettings& settings) {
  table.add_secret("auth.password", settings.password,
                   "What a client must give to join; empty for none.");
  table.add("auth.require_token", settings.require_token,
            "Whether a client needs a signed join token.");
  table.add(
      "auth.token_keys", settings.token_keys,
      "The public keys that may sign join tokens, each HEX or ID:HEX. List two while rotating.");
  table.add("auth.audience", settings.audience, "The audience that a join token must name.");
}

token::TokenPolicy token_policy_of(const AuthSettings& settings) {
  static_assert(token::max_token_bytes == protocol::max_token_bytes);
  if (settings.password.size() > protocol::max_password_bytes) {
    throw InputError(
        fmt::format("auth.password: longer than {} bytes", protocol::max_password_bytes));
  }
  if (settings.require_token && settings.token_keys.empty()) {
    throw InputError(
        "auth.require_token is set, but auth.token_keys has no key to check tokens with");
  }
  try {
    return {token::parse_trusted_keys(settings.token_keys), settings.audience};
  } catch (const InputError& error) {
    throw InputError("auth.token_keys", 0, error.what());
  }
}

Config::Config() : database(store::default_database) {}

void describe(SettingTable& table, Config& config) {
  describe(table, config.net);
  table.add("server.maps", config.maps,
            "The rotation: level files, or farm for the built-in one. LEVEL@MODE gives one a mode "
            "of its own.");
  table.add("server.seed", config.seed, {0, std::numeric_limits<int>::max()},
            "Seeds the match's random generator; 0 picks one at random.");
  table.add("server.key_file", config.key_file,
            "The server's key, made on first start. Clients may pin it.");
  table.add(reserved_accounts_setting(config.net.reserved_accounts));
  table.add("server.console", config.console,
            "Whether lines on standard input are admin commands.");
  describe(table, config.auth);
  table.add_secret("store.db", config.database,
                   "Where profiles are kept: a SQLite file (tallyho-data/profiles.db, made on "
                   "first start) or a postgresql:// URL.");
  table.add("store.spool", config.spool,
            "The folder for what the database or the backend for results has yet to take.");
  describe(table, config.results);
  describe_agones(table, config.agones);
  describe(table, config.http);
  describe(table, config.web);
  describe(table, config.log);
  describe(table, config.record);
  describe(table, config.level);
  describe(table, config.bots);
  describe(table, config.match);
  describe(table, config.scripts);

  for (const Setting& setting : std::vector(table.all())) {
    if (setting.secret) table.add(file_setting_for(setting, config.secret_files[setting.key]));
  }
}

void check_for_serving(const Config& config) {
  or_throw(check_tables(config.match.sim));
  token_policy_of(config.auth);
  bots::require_slots(config.bots, config.net.max_players);
  ops::address_of(config.http);
  web::address_of(config.web);
  if (config.maps.empty()) throw InputError("server.maps: the rotation is empty");
  if (config.net.reserved_slots > config.net.max_players)
    throw InputError("server.reserved_slots: is more than server.max_players");
}

std::vector<std::string> rotation_names(const Config& config) {
  std::vector<std::string> names;
  names.reserve(config.maps.size());
  for (const std::string& map : config.maps) names.push_back(RotationEntry(map).name());
  return names;
}

}  // namespace tallyho::runtime
