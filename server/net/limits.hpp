// The fixed limits on what a stranger controls. docs/security.md says what happens past each.
#pragma once

#include <cstddef>

#include "shared/util/rate_limit.hpp"

namespace tallyho::net::limits {

/// Connections beyond the players', for handshakes and refusals.
constexpr std::size_t spare_connections = 64;
constexpr int connects_per_tick = 16;
/// Everybody is told of each join, and downloads that share alike all finish together.
constexpr int joins_per_tick = 16;
constexpr Rate connects_per_address{4, 32};

/// Players who have gone and may still resume.
constexpr std::size_t resumable_players = 1024;

/// Until its hello, a connection may be silent for the first of these, and may last for the second.
constexpr Seconds handshake_silence = 5;
constexpr Seconds handshake_time = 20;
/// For how long a client may neither take more of the level nor say that it is ready.
constexpr Seconds level_stall_time = 120;
constexpr Seconds goodbye_time = 2;
/// For how long a hello may wait for the server to open. It is within the silence above.
constexpr Seconds hello_wait_time = 4;
/// For how long a client's inputs may go on having the settings from before a change.
constexpr Seconds settings_switch_time = 2;

/// The bursts let through what piles up while the server itself stalls for a few seconds.
constexpr Rate datagrams_per_connection{1000, 1000};
constexpr Rate inputs_per_connection{500, 1000};
constexpr Rate messages_per_connection{10, 40};

constexpr std::size_t backlog_bytes_per_connection = std::size_t{512} << 10;

/// Game messages that are relayed, of all clients together.
constexpr Rate relayed_messages{100, 200};
/// A client that is further behind misses them, so that nobody can flood another off the server.
constexpr std::size_t backlog_bytes_for_relaying = backlog_bytes_per_connection / 2;

}  // namespace tallyho::net::limits
