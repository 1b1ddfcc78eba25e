// The settings of the HTTP port.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shared/util/address.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::ops {

enum class TokenAccess : std::uint8_t { read, full };

constexpr auto names_of(TokenAccess) { return std::to_array<std::string_view>({"read", "full"}); }

struct AdminToken {
  std::string name;  ///< empty for http.admin_token
  TokenAccess access = TokenAccess::full;
  std::string secret;
};

struct HttpSettings {
  std::string listen = "127.0.0.1:27961";
  std::string admin_token;
  std::vector<AdminToken> named_tokens;

  std::vector<AdminToken> all_tokens() const;
};

void describe(SettingTable& table, HttpSettings& settings);

/// Empty when HTTP is off. Throws InputError, or EnvironmentError for an unknown host.
std::optional<Address> address_of(const HttpSettings& settings);

}  // namespace tallyho::ops
