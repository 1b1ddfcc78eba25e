// The settings of the HTTP port.
#pragma once

#include <optional>
#include <string>

#include "shared/util/address.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::ops {

struct HttpSettings {
  std::string listen = "127.0.0.1:27961";
  std::string admin_token;
};

void describe(SettingTable& table, HttpSettings& settings);

/// Empty when HTTP is off. Throws InputError, or EnvironmentError for an unknown host.
std::optional<Address> address_of(const HttpSettings& settings);

}  // namespace tallyho::ops
