#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "server/store/profile_service.hpp"

namespace tallyho::store {

struct BanChange {
  std::string target;
  std::optional<Ban> ban;  ///< empty to lift it

  void apply_to(BanList& bans) const { ban ? bans.put(*ban) : bans.erase(target); }
};

/// What a ProfileService shares with its Clerk. Nobody holds the mutex during I/O.
struct Books {
  enum class Stage : std::uint8_t { open, closing, closed };

  std::mutex mutex;
  std::condition_variable changed;

  Ledger ledger;
  BanList bans;  ///< with `ban_changes` already applied
  std::deque<BanChange> ban_changes;
  std::uint64_t bans_version = 0;
  Health health;
  Stage stage = Stage::open;

  bool has_unwritten() const { return ledger.unwritten_accounts() > 0 || !ban_changes.empty(); }
};

}  // namespace tallyho::store
