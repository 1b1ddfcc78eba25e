// Sets of abilities, and an ability's timers.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <initializer_list>

#include "shared/sim/enums.hpp"

namespace tallyho {

/// The built-in ones, which the enum names, and those that a config adds after them.
constexpr std::size_t max_abilities = 24;

constexpr bool is_weapon(Ability ability) {
  return ability == Ability::rifle || ability == Ability::grenade;
}

class AbilitySet {
 public:
  static constexpr std::size_t capacity = 32;

  constexpr AbilitySet() = default;
  constexpr AbilitySet(std::initializer_list<Ability> abilities) {
    for (const Ability ability : abilities) insert(ability);
  }

  /// With any that a config adds.
  static constexpr AbilitySet all() {
    AbilitySet set;
    set.bits_ = ~0U;
    return set;
  }

  constexpr bool contains(Ability ability) const { return (bits_ >> index_of(ability) & 1U) != 0; }
  constexpr void insert(Ability ability) {
    assert(index_of(ability) < max_abilities);
    bits_ |= 1U << index_of(ability);
  }
  constexpr bool empty() const { return bits_ == 0; }

  friend bool operator==(AbilitySet, AbilitySet) = default;

 private:
  static_assert(max_abilities <= capacity);
  std::uint32_t bits_ = 0;
};

/// All zero when the ability is ready, with every use left.
struct AbilityTimers {
  std::uint8_t uses_spent = 0;
  std::uint16_t running_ticks = 0;
  std::uint16_t cooldown_ticks = 0;
  std::uint16_t wait_ticks = 0;

  friend bool operator==(const AbilityTimers&, const AbilityTimers&) = default;
};

using BuiltInAbilityTimers = std::array<AbilityTimers, count_of<Ability>>;
using AddedAbilityTimers = std::array<AbilityTimers, max_abilities - count_of<Ability>>;

}  // namespace tallyho
