#pragma once

#include "shared/movement/sim_settings.hpp"

namespace tallyho::game {

/// Every setting of the game's rules.
struct MatchSettings {
  SimSettings sim;
};

/// Describes `sim` too.
void describe(SettingTable& table, MatchSettings& settings);

}  // namespace tallyho::game
