// The thread that talks to the database, and the state that it shares.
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

/// What a ProfileService shares with its StoreWorker. Nobody holds the mutex during I/O.
struct StoreState {
  enum class Lifecycle : std::uint8_t { open, closing, closed };

  std::mutex mutex;
  std::condition_variable changed;

  WriteBehindCache cache;
  BanList bans;  ///< with `ban_changes` already applied
  std::deque<BanChange> ban_changes;
  std::uint64_t bans_version = 0;
  Health health;
  Lifecycle lifecycle = Lifecycle::open;

  bool has_unwritten() const { return cache.unwritten_accounts() > 0 || !ban_changes.empty(); }
};

/// The thread that carries the StoreState to and from the database. It shares ownership of all that
/// it touches, so a server can leave it behind in a call that hangs.
class StoreWorker {
 public:
  /// Reads the bans, or throws.
  StoreWorker(Database database, std::shared_ptr<StoreState> state,
              std::shared_ptr<spdlog::logger> log);

  /// Returns once the store is closed, or closing with nothing unwritten.
  void run();

 private:
  bool await_work();
  void write_credits();
  void read_totals();
  void write_ban_changes();
  void refresh_bans();
  void note_success();
  void note_failure(std::string_view cause);

  Database database_;
  std::shared_ptr<StoreState> state_;
  std::shared_ptr<spdlog::logger> log_;
  Batch batch_;  ///< kept, unchanged, until the database is known to have it
  std::optional<std::int64_t> ban_revision_;
  WriteBehindCache::Time next_refresh_;
  WriteBehindCache::Time next_complaint_;
  int failures_in_a_row_ = 0;
};

}  // namespace tallyho::store
