// The settings of the game port, and of replication.
#pragma once

#include <string>
#include <vector>

#include "shared/util/address.hpp"
#include "shared/util/setting_table.hpp"

namespace tallyho::net {

struct NetSettings {
  std::string name = "Tallyho";
  std::string bind = "0.0.0.0";
  int port = default_port;
  int max_players = 64;
  int public_port = 0;
  int reserved_slots = 0;
  std::vector<std::string> reserved_accounts;  ///< the runtime describes it, as it knows accounts
  int idle_kick_ms = 0;

  int snapshot_rate = 0;
  int timeout_ms = 10000;
  int resume_ms = 30000;
  int max_per_address = 16;
  std::vector<IpRange> exempt_ranges;
  bool exempt_loopback = true;
  int client_bytes_per_second = 64000;
  bool hide_enemies = true;
  float near_distance = 1500;
  float earshot = 2000;
  bool relay_game_messages = false;
};

void describe(SettingTable& table, NetSettings& settings);

int snapshot_rate_of(const NetSettings& settings, int tick_rate);

/// Whether an address is free of the limits on connections from one address.
bool is_exempt(const NetSettings& settings, IpAddress ip);

}  // namespace tallyho::net
