// The mode and the plugins that one match is played with.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace tallyho::game {

constexpr std::size_t max_script_bytes = std::size_t{256} << 10;
constexpr std::size_t max_plugins = 16;
constexpr std::size_t max_script_options = 256;

/// The name of the one mode that is not a script.
constexpr std::string_view built_in_mode = "farm";

struct Script {
  std::string name;  ///< its file's, without the folder or the .lua
  std::string source;

  friend bool operator==(const Script&, const Script&) = default;
};

/// With the settings and the level, it is all that a match's rules depend on, so a recording holds
/// it.
struct Ruleset {
  std::optional<Script> mode;  ///< empty for the built-in one
  std::vector<Script> plugins;
  std::map<std::string, std::string, std::less<>> options;  ///< the host's, for scripts to read
  std::vector<std::string> maps;                            ///< that a script may change to

  std::string_view mode_name() const { return mode ? std::string_view(mode->name) : built_in_mode; }
  bool has_scripts() const { return mode || !plugins.empty(); }

  friend bool operator==(const Ruleset&, const Ruleset&) = default;
};

}  // namespace tallyho::game
