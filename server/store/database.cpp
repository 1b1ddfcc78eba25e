#include "server/store/database.hpp"

#include <algorithm>

#include "server/store/schema.hpp"
#include "server/store/tables.hpp"
#include "shared/sim/match/match_info.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

void require_used(Connection& connection) {
  if (migrations_applied(connection) == 0)
    throw InputError(connection.name(), 0, "is empty: no server has used it");
}

void prepare_to_serve(Connection& connection, UnixTime now) {
  migrations_applied(connection);
  connection.adopt();
  migrate(connection);

  // Only a start adds a writer, so sweeping at each start keeps that table small. Touching the
  // profiles too finds a missing table or permission now rather than in mid-match.
  connection.run(connection.dialect().begin_migration);
  connection.run("UPDATE profiles SET name = name WHERE account = ''");
  connection.run("DELETE FROM writers WHERE written_at < ?",
                 {std::to_string(now - writer_memory_seconds)});
  connection.run("COMMIT");
}

/// False when the batch has been applied before. The writer's row stays locked until the commit,
/// so a retry also waits for the outcome of an attempt that is still under way.
bool claim(Connection& connection, const Batch& batch, UnixTime now) {
  const Rows claimed = connection.run(
      "INSERT INTO writers (writer, last_batch, written_at) VALUES (?, ?, ?) ON CONFLICT (writer) "
      "DO UPDATE SET last_batch = excluded.last_batch, written_at = excluded.written_at "
      "WHERE writers.last_batch < excluded.last_batch RETURNING writer",
      {batch.writer, std::to_string(batch.number), std::to_string(now)});
  return !claimed.empty();
}

/// The revision's row is locked first, so changes to the bans take turns.
void change_bans(Connection& connection, std::span<const BanChange> changes) {
  if (changes.empty()) return;
  connection.run("UPDATE tallyho SET ban_revision = ban_revision + 1");
  delete_expired_bans(connection, unix_now());
  for (const BanChange& change : changes) write_ban(connection, change);
}

}  // namespace

template <typename Work>
auto Database::connected(Work work) {
  if (!connection_) connection_ = connector_(Access::existing);
  try {
    return work(*connection_);
  } catch (...) {
    connection_.reset();
    throw;
  }
}

template <typename Work>
void Database::write(Work work) {
  connected([&](Connection& connection) {
    connection.run(connection.dialect().begin_write);
    work(connection);
    connection.run("COMMIT");
  });
}

Database::Database(const std::string& location, Access access)
    : Database([location](Access how) { return connect(location, how); }, access) {}

Database::Database(Connector connector, Access access)
    : connector_(std::move(connector)),
      connection_(connector_(access)),
      name_(connection_->name()) {
  if (access == Access::serve) {
    prepare_to_serve(*connection_, unix_now());
  } else {
    require_used(*connection_);
  }
}

void Database::apply(const Batch& batch, UnixTime now) {
  // Every server locks rows in the same order, so no two can wait for each other.
  std::vector<Profile> increments = batch.increments;
  std::ranges::sort(increments, {}, &Profile::account);
  for (Profile& increment : increments) {
    increment.updated_at = now;
    // PostgreSQL would refuse the whole batch over one name that is not UTF-8.
    increment.name = plain_line(increment.name, max_name_bytes);
  }
  write([&](Connection& connection) {
    if (!claim(connection, batch, now)) return;
    add_to_profiles(connection, increments);
    change_bans(connection, batch.ban_changes);
  });
}

std::vector<Profile> Database::profiles(std::span<const std::string> accounts) {
  return connected([&](Connection& connection) { return read_profiles(connection, accounts); });
}

bool Database::forget(const std::string& account) {
  Rows deleted;
  write([&](Connection& connection) {
    deleted = connection.run("DELETE FROM profiles WHERE account = ? RETURNING 1", {account});
  });
  return !deleted.empty();
}

std::vector<Ban> Database::bans() { return connected(read_bans); }

std::int64_t Database::ban_revision() {
  return connected([](Connection& connection) {
    return integer_in(connection, connection.run("SELECT MAX(ban_revision) FROM tallyho")[0][0]);
  });
}

std::vector<Ban> Database::scan(const std::function<void(std::span<const Profile>)>& visit) {
  return connected([&](Connection& connection) {
    connection.run(connection.dialect().begin_read);
    scan_profiles(connection, visit);
    auto bans = read_bans(connection);
    connection.run("COMMIT");
    return bans;
  });
}

}  // namespace tallyho::store
