// An account, and what is stored for it.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>
#include <string>
#include <string_view>

#include "protocol/crypto/primitives.hpp"
#include "shared/sim/match/totals.hpp"

namespace tallyho::store {

/// Seconds since 1970.
using UnixTime = std::int64_t;

inline UnixTime unix_now() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

/// A field of Totals, under its name in the database and in JSON.
struct Counter {
  std::string_view name;
  std::int64_t Totals::*field;
};

constexpr auto counters = std::to_array<Counter>({{"first_aid_xp", &Totals::first_aid_xp},
                                                  {"kills", &Totals::kills},
                                                  {"deaths", &Totals::deaths},
                                                  {"score", &Totals::score},
                                                  {"deliveries", &Totals::deliveries},
                                                  {"packs_credited", &Totals::packs_credited},
                                                  {"revives", &Totals::revives},
                                                  {"matches", &Totals::matches},
                                                  {"seconds_played", &Totals::seconds_played}});
static_assert(sizeof(Totals) == counters.size() * sizeof(std::int64_t) +
                                    sizeof(decltype(Totals::added_skill_xp)) +
                                    sizeof(AccountValues),
              "list every counter");

inline Totals& operator+=(Totals& totals, const Totals& more) {
  for (const Counter& counter : counters) totals.*counter.field += more.*counter.field;
  for (const auto& [skill, xp] : more.added_skill_xp) totals.added_skill_xp[skill] += xp;
  for (const auto& [key, value] : more.values) totals.values[key] = value;
  return totals;
}

/// Makes a sum of changes into a state: it carries out the removals of values, and keeps the first
/// of too many, as two servers at once can leave.
inline void settle_values(Totals& totals) {
  std::erase_if(totals.values, [](const auto& entry) { return entry.second == AccountValue{}; });
  while (totals.values.size() > max_account_values) totals.values.erase(--totals.values.end());
}

struct Profile {
  std::string account;
  std::string name;  ///< the last that the player went by
  Totals totals;
  UnixTime updated_at = 0;

  friend bool operator==(const Profile&, const Profile&) = default;
};

// An account is "key:<64 hex digits>" or "token:<subject>". XP and bans belong to it.
std::string key_account(const crypto::PublicKey& client_key);
std::string token_account(std::string_view subject);

/// Whether it is meant as an account. It may still be no valid one.
bool has_account_prefix(std::string_view text);

/// What someone typed, as the store spells it. Throws InputError.
std::string parse_account(std::string_view text);

}  // namespace tallyho::store
