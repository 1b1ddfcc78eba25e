#include "server/net/net_settings.hpp"

#include <algorithm>

#include "shared/sim/match/match_info.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::net {

void describe(SettingTable& table, NetSettings& settings) {
  table.add("server.name", settings.name, "What players and server browsers call this server.");
  table.add("server.bind", settings.bind, "The IPv4 address to listen on; 0.0.0.0 is all of them.");
  table.add("server.port", settings.port, {0, 65535}, "The game's UDP port; 0 takes any free one.");
  table.add("server.max_players", settings.max_players, {1, max_slots},
            "Slots for players and spectators together.");
  table.add("server.public_port", settings.public_port, {0, 65535},
            "The port that server browsers are told, behind a port mapping. With 0 it is the one "
            "that Agones gives, or else server.port.");
  table.add("server.reserved_slots", settings.reserved_slots, {0, max_slots},
            "How many slots only server.reserved_accounts may take.");
  table.add("server.idle_kick_ms", settings.idle_kick_ms, {0, 86400000},
            "How long a player on a team may neither move, look nor chat before being kicked; 0 "
            "for ever.");
  table.add("net.snapshot_rate", settings.snapshot_rate, {0, max_tick_rate},
            "Snapshots a second to each client; 0, or more than the tick rate, is one every tick. "
            "Under 20, others are shown so late that shots at them miss.");
  table.add("net.client_bytes_per_second", settings.client_bytes_per_second, {4000, 1000000},
            "The most that a playing client is sent, and less while its link is congested. In a "
            "crowd, less makes others' places less exact.");
  table.add("net.hide_enemies", settings.hide_enemies,
            "Whether an enemy who cannot be seen or heard is left out, with all that would give "
            "their place away.");
  table.add("net.near_distance", settings.near_distance, {100, 65536},
            "Within this many units an entity is shown to within about a unit and a half. Larger "
            "costs bandwidth; smaller makes distant players jerky.");
  table.add("net.earshot", settings.earshot, {0, 65536},
            "A client is told of each shot that is fired or lands within this many units, and of "
            "each jump, landing and throw within half as many.");
  table.add(
      "net.relay_game_messages", settings.relay_game_messages,
      "Whether a game message from one client goes to all the others. Otherwise it is ignored.");
  table.add("net.timeout_ms", settings.timeout_ms, {1000, 300000},
            "How long a client may be silent before it is dropped.");
  table.add("net.resume_ms", settings.resume_ms, {0, 3600000},
            "How long a player who has gone may come back to the same score, team and health.");
  table.add("net.max_per_address", settings.max_per_address, {1, max_slots},
            "Connections from one IPv4 address or IPv6 /64, half-open ones included. Too few shuts "
            "out a household or a campus.");
  table.add(ranges_setting(
      "net.exempt_ranges", settings.exempt_ranges,
      "Ranges, such as 10.0.0.0/8, that the limits for one address do not apply to: for load "
      "tests and proxies."));
  table.add("net.exempt_loopback", settings.exempt_loopback,
            "Whether 127.0.0.0/8 and ::1 are exempt as well.");
}

int snapshot_rate_of(const NetSettings& settings, int tick_rate) {
  return settings.snapshot_rate == 0 ? tick_rate : std::min(settings.snapshot_rate, tick_rate);
}

bool is_exempt(const NetSettings& settings, IpAddress ip) {
  return (settings.exempt_loopback && is_loopback(ip)) || any_contains(settings.exempt_ranges, ip);
}

}  // namespace tallyho::net
