// Holds credits until the database has them.
#pragma once

#include <list>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "server/store/profile.hpp"

namespace tallyho::store {

/// Accounts that may be waiting on the database. Past this, a further account's credits are lost.
constexpr std::size_t max_waiting_accounts = 65536;

/// Of one account. A script that keeps changing its keys loses any more.
constexpr std::size_t max_unwritten_values = 4 * max_account_values;

/// Accounts whose totals are kept, so that a player who returns during an outage has them.
constexpr std::size_t remembered_accounts = 4096;

/// The most accounts that one write or read takes on.
constexpr std::size_t max_batch_accounts = 2048;

/// How long a request waits for the database before it is answered with what is known.
constexpr std::chrono::milliseconds answer_timeout{500};

struct Lookup {
  std::string account;
  /// What is stored, plus every credit made here up to the moment of collection, each once.
  Totals totals;
  /// False when the database has not answered. `totals` is then only what this server knows, and
  /// a complete answer follows unasked once the database is back.
  bool complete = false;
};

/// What stands between the game and the database: what is unwritten, and who waits for a total.
/// It knows no thread, clock or database.
class WriteBehindCache {
 public:
  using Time = std::chrono::steady_clock::time_point;

  /// False when there is no room for another account. Allocates only for one that is new.
  bool credit(std::string_view account, std::string_view name, const Totals& amounts, Time now);
  void request(std::string_view account, Time now);
  void collect(Time now, bool reachable, std::vector<Lookup>& answers);

  /// The increments that have waited longest. Each call must be followed by `finish_write` before
  /// the next, or any read: a read cannot tell whether it saw a write that is in doubt.
  std::vector<Profile> begin_write();
  void finish_write();
  /// What the next calls of `begin_write` would give, if no more were credited.
  std::vector<Profile> waiting() const;

  /// The accounts that have waited longest for a total.
  std::vector<std::string> begin_read() const;
  /// `stored` has the profiles that exist among the `count` accounts of `begin_read`.
  void finish_read(std::size_t count, std::span<const Profile> stored);

  bool wants_write() const { return !to_write_.empty(); }
  bool wants_read() const { return !to_read_.empty(); }

  /// Counts an account twice if it was credited again while being written.
  std::size_t unwritten_accounts() const { return to_write_.size() + writing_.size(); }
  std::optional<Time> oldest_unwritten() const;
  std::size_t size() const { return entries_.size(); }

 private:
  struct Entry {
    std::string account;
    std::string name;
    Totals total;
    Totals unwritten;
    Time credited_at;  ///< when `unwritten` began
    Time answer_by;
    // Which of the queues below it is in. It is not evicted while in any.
    bool to_write = false;
    bool writing = false;
    bool to_read = false;
    bool to_answer = false;
  };

  Entry* touch(std::string_view account);
  void evict_idle();

  std::list<Entry> entries_;  ///< the most recently used first
  std::unordered_map<std::string_view, std::list<Entry>::iterator> by_account_;
  std::vector<Entry*> to_write_;
  std::vector<Entry*> writing_;
  std::vector<Entry*> to_read_;
  std::vector<Entry*> to_answer_;
  std::vector<Lookup> without_room_;
  Time writing_since_;
};

}  // namespace tallyho::store
