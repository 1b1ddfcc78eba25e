// Which scripts a config asks for, and reading them.
#pragma once

#include <filesystem>

#include "server/game/match_settings.hpp"
#include "server/game/ruleset.hpp"

namespace tallyho::runtime {

struct ScriptSettings {
  std::string mode{game::built_in_mode};
  std::vector<std::string> plugins;
  std::map<std::string, std::string, std::less<>> options;

  friend bool operator==(const ScriptSettings&, const ScriptSettings&) = default;
};

void describe(SettingTable& table, ScriptSettings& settings);

/// One item of server.maps: LEVEL, or LEVEL@MODE.
struct RotationEntry {
  explicit RotationEntry(std::string_view text);

  /// What admins and voters call it: the level's short name, and the mode's if it has its own.
  std::string name() const;

  std::string level;
  std::string mode;  ///< empty for that of match.mode
};

/// Reads and checks the scripts, whose paths start from `folder`. `maps` are those that they may
/// change to. Throws InputError with the file, the line and the cause.
game::Ruleset load_ruleset(const ScriptSettings& settings, const game::MatchSettings& match,
                           std::vector<std::string> maps = {},
                           const std::filesystem::path& folder = {});

}  // namespace tallyho::runtime
