// The profile store, with calls that never block the tick.
#pragma once

#include <thread>

#include "server/store/database.hpp"
#include "server/store/write_behind_cache.hpp"

namespace spdlog {
class logger;
}

namespace tallyho::store {

constexpr std::size_t max_bans = 100000;
constexpr std::size_t max_unwritten_ban_changes = 4096;

struct Health {
  bool reachable = true;
  double lag_seconds = 0;  ///< the age of the oldest credit that is not yet written
  std::size_t unwritten_accounts = 0;
  std::uint64_t batches_written = 0;
  std::uint64_t errors = 0;
  std::uint64_t credits_dropped = 0;  ///< for want of room: see max_waiting_accounts
};

struct StoreState;

/// The store as the game sees it. A thread of its own talks to the database, so only the
/// constructor and `close` ever wait for one. Any thread may call the rest.
///
/// An `account` must come from `key_account`, `token_account` or `parse_account`.
class ProfileService {
 public:
  /// Gives the database what is in the spool, and reads the bans. Throws as Database does.
  ProfileService(Database database, const std::string& spool_folder,
                 std::shared_ptr<spdlog::logger> log);
  ProfileService(const ProfileService&) = delete;
  ProfileService& operator=(const ProfileService&) = delete;
  ~ProfileService() { close(); }

  /// Asks for the account's totals, which `collect` gives within `answer_timeout`.
  void request(std::string_view account);

  /// Replaces the contents of `answers`. Call it every tick.
  void collect(std::vector<Lookup>& answers);

  /// Adds `amounts` to the account's totals, and records `name` unless it is empty.
  void credit(std::string_view account, std::string_view name, const Totals& amounts);

  /// Holds here at once, and on other servers within seconds. Returns the ban that then stands,
  /// which is an earlier one if that is longer and is not to be replaced. Throws InputError for a
  /// bad target, and EnvironmentError past a limit above.
  Ban ban(Ban ban, BanAction action = BanAction::add);

  /// False when there was no such ban. Throws as `ban` does.
  bool unban(std::string_view target, BanKind kind = BanKind::ban);

  /// Those in force, by kind and target.
  std::vector<Ban> bans() const;

  /// The ban that shuts out this account or this address, if any does.
  std::optional<Ban> find_ban(std::string_view account, IpAddress address) const;

  bool is_muted(std::string_view account) const;

  /// Moves when the bans may have changed: the time to check those who are already playing.
  std::uint64_t bans_version() const;

  Health health() const;
  bool has_unwritten() const;

  /// Writes what is left and stops. What the database has not taken by `deadline` goes to the
  /// spool. False, and logged, if that fails too.
  bool close(std::chrono::milliseconds deadline = std::chrono::seconds(1));

 private:
  std::shared_ptr<StoreState> state_;
  std::shared_ptr<spdlog::logger> log_;
  std::thread worker_;
  bool has_lost_ = false;
};

}  // namespace tallyho::store
