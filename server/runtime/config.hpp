#pragma once

#include <string>
#include <vector>

#include "server/game/match_settings.hpp"
#include "server/level/load.hpp"
#include "server/net/net_settings.hpp"
#include "server/ops/http_settings.hpp"
#include "server/record/record_settings.hpp"
#include "server/runtime/auth_settings.hpp"
#include "server/runtime/log.hpp"

namespace tallyho::app {

/// Every setting of the server.
struct Config {
  Config();

  std::vector<std::string> maps{std::string(level::builtin_level)};
  int seed = 0;
  std::string key_file = "tallyho-data/server.key";
  std::string database;
  net::NetSettings net;
  AuthSettings auth;
  ops::HttpSettings http;
  LogSettings log;
  record::RecordSettings record;
  level::LevelSettings level;
  game::MatchSettings match;
};

/// Each secret also gets a setting "<key>_file", which reads it from a file.
void describe(SettingTable& table, Config& config);

}  // namespace tallyho::app
