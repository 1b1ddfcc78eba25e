// The profile database, with blocking calls.
#pragma once

#include <functional>
#include <span>

#include "server/store/ban.hpp"
#include "server/store/connection.hpp"
#include "server/store/profile.hpp"

namespace tallyho::store {

constexpr std::string_view default_database = "tallyho-data/profiles.db";

/// How long the database remembers a writer's last batch, and so how late a retry may come.
constexpr UnixTime writer_memory_seconds = UnixTime{30} * 24 * 60 * 60;

/// Changes that are applied together, and once, however often they are sent.
struct Batch {
  std::string writer;       ///< unique to one run of one server
  std::int64_t number = 0;  ///< higher than the writer's last
  /// One for each account, with the amounts to add. An empty name leaves the stored one.
  std::vector<Profile> increments;
  std::vector<BanChange> ban_changes;  ///< in order

  bool empty() const { return increments.empty() && ban_changes.empty(); }
};

/// Profiles and bans in either backend, for one thread. Every call waits for the database. One
/// that fails throws, and may or may not have taken effect; the next connects afresh.
class Database {
 public:
  using Connector = std::function<std::unique_ptr<Connection>(Access)>;

  /// Throws InputError for a database that is corrupt, foreign or newer, and EnvironmentError for
  /// one that cannot be reached or written. Either way it is left as it was.
  Database(const std::string& location, Access access);
  Database(Connector connector, Access access);

  /// For messages. It never holds a password.
  const std::string& name() const { return name_; }

  void apply(const Batch& batch, UnixTime now);

  /// Those of `accounts` that have a profile, in no set order.
  std::vector<Profile> profiles(std::span<const std::string> accounts);

  /// False when the account had no profile. A ban on it stays.
  bool forget(const std::string& account);

  /// By kind and target, with any that have expired since the last change.
  std::vector<Ban> bans();

  /// Moves whenever anyone changes the bans.
  std::int64_t ban_revision();

  /// Shows `visit` every profile, a page at a time, and returns the bans, all as of one moment.
  std::vector<Ban> scan(const std::function<void(std::span<const Profile>)>& visit);

 private:
  template <typename Work>
  auto connected(Work work);
  template <typename Work>
  void write(Work work);

  Connector connector_;
  std::unique_ptr<Connection> connection_;
  std::string name_;
};

}  // namespace tallyho::store
