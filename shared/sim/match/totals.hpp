// What an account earns: the match counts it, and the store adds it up.
#pragma once

#include <cstdint>

namespace tallyho {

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

  friend bool operator==(const Totals&, const Totals&) = default;
};

}  // namespace tallyho
