// The enums that only the protocol needs.
// Written by protocol/schema/generate_enums.py: edit the schema instead.
#pragma once

#include <cstdint>

#include "shared/util/names.hpp"

// clang-format off
namespace tallyho::protocol {

/// What a client understands that the first release's did not. The server encodes to suit.
enum class Capability : std::uint8_t {
  /// It passes on enum values that it does not know. Without this, an unknown team, class, phase,
  /// life, duck state or ability ends its connection.
  open_enums,
  /// It reads Event.tick.
  event_ticks,
  /// It reads Welcome.rules, Bulletin.actions, Snapshot.own_status and GameMessage.
  details,
  /// It can run simulation 2, and reads all that the level's package and snapshots have for that.
  simulation_2,
  /// It reads the rows that a config adds to the tables, entities with ids from 16384, the HUD and
  /// its goal. So it can play any mode.
  modes,
  /// It reads PackedSnapshot, Bulletin.packed_actions and SettingsChange, and sends PackedInputs,
  /// once Welcome.packed has said to. It counts only together with all of those above.
  packed,
};

constexpr auto names_of(Capability) {
  return std::to_array<std::string_view>({
      "open_enums", "event_ticks", "details", "simulation_2", "modes", "packed"
  });
}

/// Why a connection was refused or ended.
enum class Reason : std::uint8_t {
  /// it was closed without a complaint
  left,
  /// the server and the client cannot play together
  outdated,
  full,
  password,
  banned,
  restarting,
  kicked,
  /// the other side has gone silent
  timed_out,
  /// one side sent what the other cannot accept
  bad_message,
  flooding,
  /// one side has stopped taking the other's messages
  too_slow,
  /// the account has joined again from elsewhere
  replaced,
  token_required,
  token_invalid,
  token_expired,
  /// from one address
  too_many_connections,
  wrong_server_key,
};

constexpr auto names_of(Reason) {
  return std::to_array<std::string_view>({
      "left", "outdated", "full", "password", "banned", "restarting", "kicked", "timed_out",
      "bad_message", "flooding", "too_slow", "replaced", "token_required", "token_invalid",
      "token_expired", "too_many_connections", "wrong_server_key"
  });
}

/// `down` and `spectating` are never sent: a client works them out.
enum class PoseFlags : std::uint8_t {
  on_ground,
  crouched,
  flying,
  vaulting,
  /// the weapon in hand is cooling down from a shot
  firing,
  /// a player who waits to be revived or to respawn
  down,
  /// the local player, while out of the world
  spectating,
  /// The pose is the same as a snapshot ago, and holds until the next update.
  resting,
};

constexpr auto names_of(PoseFlags) {
  return std::to_array<std::string_view>({
      "on_ground", "crouched", "flying", "vaulting", "firing", "down", "spectating", "resting"
  });
}

}  // namespace tallyho::protocol
