// Sets of abilities, and an ability's timers.
#pragma once

#include <array>
#include <cassert>
#include <cstdint>
#include <initializer_list>

#include "shared/sim/enums.hpp"

namespace tallyho {

/// In the order in which those that share a button are tried.
constexpr auto all_abilities = [] {
  std::array<Ability, count_of<Ability>> abilities{};
  for (std::size_t i = 0; i < abilities.size(); ++i) abilities[i] = static_cast<Ability>(i);
  return abilities;
}();

class AbilitySet {
 public:
  static constexpr std::size_t capacity = 32;

  constexpr AbilitySet() = default;
  constexpr AbilitySet(std::initializer_list<Ability> abilities) {
    for (const Ability ability : abilities) insert(ability);
  }

  static constexpr AbilitySet all() {
    AbilitySet set;
    for (const Ability ability : all_abilities) set.insert(ability);
    return set;
  }

  constexpr bool contains(Ability ability) const { return (bits_ >> index_of(ability) & 1U) != 0; }
  constexpr void insert(Ability ability) {
    assert(is_known(ability));
    bits_ |= 1U << index_of(ability);
  }
  constexpr bool empty() const { return bits_ == 0; }

  friend bool operator==(AbilitySet, AbilitySet) = default;

 private:
  static_assert(count_of<Ability> <= capacity);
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

using AllAbilityTimers = std::array<AbilityTimers, count_of<Ability>>;

}  // namespace tallyho
