// The part of a player's predicted state that is about weapons.
#pragma once

#include <array>
#include <cstdint>

#include "shared/sim/enums.hpp"

namespace tallyho {

/// With Weapon::none.
constexpr std::size_t max_weapons = 24;

struct Ammunition {
  std::uint8_t rounds_fired = 0;  ///< of the magazine
  std::int16_t spare_change = 0;  ///< from the weapon's `spare_ammo`

  friend bool operator==(const Ammunition&, const Ammunition&) = default;
};

/// It counts from what the player's class starts a life with, so it is all zero at a spawn, and
/// stays so in a game of one weapon with no magazine.
struct Inventory {
  Weapon selected = Weapon::none;     ///< none for the class's first
  std::uint32_t carried_changes = 0;  ///< a bit for each weapon that has been gained or lost
  std::uint16_t switch_ticks = 0;
  std::uint16_t reload_ticks = 0;
  std::array<Ammunition, max_weapons> ammunition{};

  friend bool operator==(const Inventory&, const Inventory&) = default;
};

}  // namespace tallyho
