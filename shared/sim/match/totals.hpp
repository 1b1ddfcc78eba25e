// What an account earns: the match counts it, and the store adds it up.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "shared/sim/enums.hpp"

namespace tallyho {

constexpr std::size_t max_account_values = 32;
constexpr std::size_t max_value_key_bytes = 64;
constexpr std::size_t max_value_text_bytes = 128;

/// What a script keeps for an account. In a change, nothing stands for removing it.
using AccountValue = std::variant<std::monostate, std::int64_t, std::string>;
using AccountValues = std::map<std::string, AccountValue, std::less<>>;

/// An account's lifetime sums, or an amount to add to them.
struct Totals {
  std::int64_t first_aid_xp = 0;
  std::int64_t kills = 0;
  std::int64_t deaths = 0;
  std::int64_t score = 0;
  std::int64_t deliveries = 0;
  std::int64_t packs_credited = 0;
  std::int64_t revives = 0;
  std::int64_t matches = 0;
  std::int64_t seconds_played = 0;
  /// By the name of the skill. The built-in one has the counter that it was released with.
  std::map<std::string, std::int64_t, std::less<>> added_skill_xp;
  /// These are not added up: the later replaces the earlier.
  AccountValues values;

  std::int64_t& xp_in(const std::string& skill) {
    return skill == name_of(Skill::first_aid) ? first_aid_xp : added_skill_xp[skill];
  }

  friend bool operator==(const Totals&, const Totals&) = default;
};

}  // namespace tallyho
