#pragma once

#include "shared/base/ticks.hpp"
#include "shared/movement/player_state.hpp"
#include "shared/settings/setting_table.hpp"

namespace tallyho {

struct MovementSettings {
  float speed = 320;
  bool limit_speed = true;
};

/// Every setting that prediction depends on. The server sends these to each client.
struct SimSettings {
  int tick_rate = 64;
  MovementSettings movement;

  int ticks(int milliseconds) const { return to_ticks(milliseconds, tick_rate); }
};

void describe(SettingTable& table, SimSettings& settings);

}  // namespace tallyho
