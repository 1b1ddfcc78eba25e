// The scripts that ship with the server, for a test's ruleset.
#pragma once

#include <algorithm>

#include "server/game/modes/modes.hpp"

namespace tallyho::test {

inline game::Script shipped_script(const std::string& name) {
  const auto all = game::shipped_scripts();
  return {name, std::string(std::ranges::find(all, name, &game::ShippedScript::name)->source())};
}

}  // namespace tallyho::test
