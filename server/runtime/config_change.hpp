// Works out what a new config means for a running server: what changes now, what with the next
// match, and what only with a restart.
#pragma once

#include "server/ops/admin_command.hpp"
#include "server/runtime/playlist.hpp"

namespace tallyho::runtime {

/// For any key of a Config.
game::TakesEffect when_applied(const std::string& key);

struct ConfigChange {
  /// All but what needs a restart. It is the earlier one if nothing that it holds has changed.
  SharedPlaylist playlist;
  SettingList now;        ///< to be set in the running config
  SettingList match_now;  ///< those of them that are the match's
  ops::ChangedKeys keys;
  std::string description;  ///< of `keys`, with the values that are no secret
};

/// Slow, as it reads files. `upcoming` is the playlist in force. Throws InputError.
ConfigChange plan_change(const Config& running, const SharedPlaylist& upcoming,
                         const Config& wanted, FileReading reading);

/// `config` with values that have come over the network. Throws InputError for a bad one, and for a
/// key that only the host's own config may set.
Config with_values(Config config, const SettingList& values);

}  // namespace tallyho::runtime
