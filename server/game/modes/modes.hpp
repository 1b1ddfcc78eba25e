// The scripts that ship with the server, and the check that any script must pass to be used.
#pragma once

#include <span>

#include "server/game/match_settings.hpp"
#include "server/game/ruleset.hpp"

namespace tallyho::game {

struct ShippedScript {
  std::string_view name;
  bool is_mode = false;  ///< or else a plugin
  std::string_view (*source)() = nullptr;
};

std::span<const ShippedScript> shipped_scripts();

/// Runs the script's top level, as each match will. Throws InputError with `file`, the line and the
/// cause.
void require_loadable(const Script& script, const std::string& file, const Ruleset& ruleset,
                      const MatchSettings& settings);

}  // namespace tallyho::game
