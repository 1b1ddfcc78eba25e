// The thread that talks to the database, and the state that it shares.
#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>

#include "server/store/batch_spool.hpp"
#include "server/store/profile_service.hpp"

namespace tallyho::store {

/// What a ProfileService shares with its StoreWorker. Nobody holds the mutex during I/O.
struct StoreState {
  enum class Lifecycle : std::uint8_t { open, closing, closed };

  StoreState(const std::string& spool_folder, const std::string& database);

  /// The batch in hand, and then those that would follow it. They are cut and numbered as the
  /// worker will, so a copy in the spool counts once however far the worker gets.
  std::vector<Batch> unwritten_batches() const;

  std::mutex mutex;
  std::condition_variable changed;

  WriteBehindCache cache;
  BanList bans;                       ///< with `ban_changes` already applied
  std::deque<BanChange> ban_changes;  ///< each stays until it is written
  /// Kept, unchanged, until the database is known to have it. Only the worker changes it.
  Batch batch;
  BatchSpool spool;  ///< which needs no mutex
  std::uint64_t bans_version = 0;
  Health health;
  Lifecycle lifecycle = Lifecycle::open;

  bool has_unwritten() const { return cache.unwritten_accounts() > 0 || !ban_changes.empty(); }
};

/// The thread that carries the StoreState to and from the database. It shares ownership of all that
/// it touches, so a server can leave it behind in a call that hangs.
class StoreWorker {
 public:
  /// Writes what is in the spool and reads the bans, or throws.
  StoreWorker(Database database, std::shared_ptr<StoreState> state,
              std::shared_ptr<spdlog::logger> log);

  /// Returns once the store is closed, or closing with nothing unwritten.
  void run();

 private:
  bool await_work();
  void write_batch();
  void read_totals();
  void refresh_bans();
  void spool();
  void note_success();
  void note_failure(std::string_view cause);

  Database database_;
  std::shared_ptr<StoreState> state_;
  std::shared_ptr<spdlog::logger> log_;
  std::optional<std::int64_t> ban_revision_;
  WriteBehindCache::Time next_refresh_;
  WriteBehindCache::Time next_complaint_;
  WriteBehindCache::Time next_spooling_;
  int failures_in_a_row_ = 0;
};

}  // namespace tallyho::store
