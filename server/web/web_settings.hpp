// The settings of the web port.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "shared/util/address.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::web {

/// After the game's and HTTP's.
constexpr int default_web_port = default_port + 2;

struct WebSettings {
  std::string listen = "off";
  std::vector<IpRange> trusted_proxies;
};

void describe(SettingTable& table, WebSettings& settings);

/// Empty when the port is off. Throws InputError, or EnvironmentError for an unknown host.
std::optional<Address> address_of(const WebSettings& settings);

}  // namespace tallyho::web
