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

/// The thread that carries the Books to and from the database. It shares ownership of all that it
/// touches, so a server can leave it behind in a call that hangs.
class Clerk {
 public:
  /// Reads the bans, or throws.
  Clerk(Database database, std::shared_ptr<Books> books, std::shared_ptr<spdlog::logger> log);

  /// Returns once the books are closed, or closing with nothing unwritten.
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
  std::shared_ptr<Books> books_;
  std::shared_ptr<spdlog::logger> log_;
  Batch batch_;  ///< kept, unchanged, until the database is known to have it
  std::optional<std::int64_t> ban_revision_;
  Ledger::Time next_refresh_;
  Ledger::Time next_complaint_;
  int failures_in_a_row_ = 0;
};

}  // namespace tallyho::store
