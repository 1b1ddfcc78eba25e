// The server's whole configuration.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "protocol/token/token.hpp"
#include "server/bots/bot_settings.hpp"
#include "server/game/arena.hpp"
#include "server/game/match_settings.hpp"
#include "server/level/load.hpp"
#include "server/net/net_settings.hpp"
#include "server/ops/http_settings.hpp"
#include "server/ops/result_settings.hpp"
#include "server/record/record_settings.hpp"
#include "server/runtime/log.hpp"
#include "server/runtime/script_settings.hpp"
#include "server/web/web_settings.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::runtime {

struct AuthSettings {
  std::string password;
  bool require_token = false;
  std::vector<std::string> token_keys;
  std::string audience{token::default_audience};
};

void describe(SettingTable& table, AuthSettings& settings);

/// Throws InputError for settings under which nobody could join.
token::TokenPolicy token_policy_of(const AuthSettings& settings);

struct AgonesSettings {
  bool wait_for_allocation = false;
  int empty_ms = 120000;
};

/// Every setting of the server.
struct Config {
  Config();

  std::vector<std::string> maps{std::string(level::builtin_level)};
  int seed = 0;
  std::string key_file = "tallyho-data/server.key";
  bool console = true;
  std::string database;
  std::string spool = "tallyho-data/spool";
  net::NetSettings net;
  AuthSettings auth;
  ops::HttpSettings http;
  web::WebSettings web;
  LogSettings log;
  record::RecordSettings record;
  level::LevelSettings level;
  game::MatchSettings match;
  ScriptSettings scripts;
  bots::BotSettings bots;
  ops::ResultSettings results;
  AgonesSettings agones;
  /// By the key of a secret: the file that was named for it, or nothing.
  std::map<std::string, std::string> secret_files;
};

/// Each secret also gets a setting "<key>_file", which reads it from a file.
void describe(SettingTable& table, Config& config);

/// For what no one setting shows to be wrong with a server. Throws InputError, which starts with a
/// key, or EnvironmentError for an unknown host.
void check_for_serving(const Config& config);

/// As RotationEntry::name has them.
std::vector<std::string> rotation_names(const Config& config);

/// A level, with its pads aimed and its spawn points fitted for the configured movement. Throws
/// InputError.
inline level::Level read_level(const std::string& map, const Config& config) {
  return level::load_level(map, config.level, config.match.sim.movement);
}

inline std::shared_ptr<const game::Arena> load_arena(const std::string& map, const Config& config) {
  return game::prepare_arena(read_level(map, config), config.match);
}

}  // namespace tallyho::runtime
