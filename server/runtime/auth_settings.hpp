#pragma once

#include "protocol/token/token.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::app {

struct AuthSettings {
  std::string password;
  bool require_token = false;
  std::vector<std::string> token_keys;
  std::string audience{token::default_audience};
};

void describe(SettingTable& table, AuthSettings& settings);

/// Throws InputError for settings under which nobody could join.
token::TokenPolicy token_policy_of(const AuthSettings& settings);

}  // namespace tallyho::app
