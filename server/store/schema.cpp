#include "server/store/schema.hpp"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

// Never edit a released migration: append another. It must be SQL that both backends take, and
// may only add, because servers of the release before go on writing during a rolling upgrade.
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
)sql"});

}  // namespace

Migrations released_migrations() { return migrations_so_far; }

std::size_t schema_version(Connection& connection, Migrations migrations) {
  const Rows tables = connection.run(connection.dialect().list_tables);
  if (tables.empty()) return 0;
  if (std::ranges::find(tables, Row{"tallyho"}) == tables.end()) {
    throw InputError(connection.name(), 0,
                     "is not a Tallyho database: it holds other tables, such as " +
                         quote(tables.front().front()));
  }
  const Rows rows = connection.run("SELECT schema_version FROM tallyho");
  const std::int64_t version = rows.size() == 1 ? integer_in(connection, rows[0][0]) : 0;
  if (version < 1) throw InputError(connection.name(), 0, "is corrupt: it has no schema version");
  if (version > std::ssize(migrations)) {
    throw InputError(connection.name(), 0,
                     fmt::format("has schema version {}, from a newer release of Tallyho; this "
                                 "one knows up to version {}",
                                 version, migrations.size()));
  }
  return version;
}

void migrate(Connection& connection, Migrations migrations) {
  connection.run(connection.dialect().begin_migration);
  // Read under the lock, since another server may have just done the work.
  for (auto version = schema_version(connection, migrations); version < migrations.size();) {
    connection.run(migrations[version]);
    connection.run("UPDATE tallyho SET schema_version = ?", {std::to_string(++version)});
  }
  connection.run("COMMIT");
}

}  // namespace tallyho::store
