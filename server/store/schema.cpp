#include "server/store/schema.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

/// A release raises it only with a change that earlier ones could not work beside.
constexpr std::int64_t understood_schema = 1;

// Never edit a released migration: append another. It must be SQL that both backends take, and
// may only add, because servers of earlier releases go on starting and writing beside this one.
// They refuse a `schema_version` above 1, so from the second on the count is in `migrations`.
constexpr auto migrations_so_far = std::to_array<std::string_view>({R"sql(
CREATE TABLE tallyho (schema_version BIGINT NOT NULL, ban_revision BIGINT NOT NULL);
INSERT INTO tallyho VALUES (0, 0);
CREATE TABLE profiles (
  account TEXT NOT NULL PRIMARY KEY,
  name TEXT NOT NULL,
  updated_at BIGINT NOT NULL,
  first_aid_xp BIGINT NOT NULL,
  kills BIGINT NOT NULL,
  deaths BIGINT NOT NULL,
  score BIGINT NOT NULL,
  deliveries BIGINT NOT NULL,
  packs_credited BIGINT NOT NULL,
  revives BIGINT NOT NULL,
  matches BIGINT NOT NULL,
  seconds_played BIGINT NOT NULL);
CREATE TABLE bans (
  target TEXT NOT NULL PRIMARY KEY,
  reason TEXT NOT NULL,
  expires_at BIGINT NOT NULL);
CREATE TABLE writers (
  writer TEXT NOT NULL PRIMARY KEY,
  last_batch BIGINT NOT NULL,
  written_at BIGINT NOT NULL)
)sql",
                                                                    R"sql(
ALTER TABLE tallyho ADD COLUMN migrations BIGINT NOT NULL DEFAULT 1;
ALTER TABLE profiles ADD COLUMN skills TEXT NOT NULL DEFAULT '{}';
ALTER TABLE profiles ADD COLUMN script_values TEXT NOT NULL DEFAULT '{}'
)sql",
                                                                    R"sql(
ALTER TABLE bans ADD COLUMN name TEXT NOT NULL DEFAULT '';
CREATE TABLE mutes (
  target TEXT NOT NULL PRIMARY KEY,
  reason TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  name TEXT NOT NULL)
)sql"});

}  // namespace

Migrations released_migrations() { return migrations_so_far; }

std::size_t migrations_applied(Connection& connection) {
  const Rows tables = connection.run(connection.dialect().list_tables);
  if (tables.empty()) return 0;
  if (std::ranges::find(tables, Row{"tallyho"}) == tables.end()) {
    throw InputError(connection.name(), 0,
                     "is not a Tallyho database: it holds other tables, such as " +
                         quote(tables.front().front()));
  }
  const Rows rows = connection.run("SELECT * FROM tallyho");
  const std::int64_t version = rows.size() == 1 ? integer_in(connection, rows[0][0]) : 0;
  if (version < 1) throw InputError(connection.name(), 0, "is corrupt: it has no schema version");
  if (version > understood_schema) {
    throw InputError(connection.name(), 0,
                     fmt::format("has schema version {}, from a newer release of Tallyho; this "
                                 "one knows up to version {}",
                                 version, understood_schema));
  }
  return rows[0].size() > 2 ? std::max(version, integer_in(connection, rows[0][2])) : version;
}

void migrate(Connection& connection, Migrations migrations) {
  connection.run(connection.dialect().begin_migration);
  // Read under the lock, since another server may have just done the work.
  for (auto version = migrations_applied(connection); version < migrations.size();) {
    connection.run(migrations[version]);
    const std::string_view column = ++version == 1 ? "schema_version" : "migrations";
    connection.run(fmt::format("UPDATE tallyho SET {} = {}", column, version));
  }
  connection.run("COMMIT");
}

}  // namespace tallyho::store
