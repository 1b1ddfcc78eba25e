// The database's schema, as migrations.
#pragma once

#include <span>

#include "server/store/connection.hpp"

namespace tallyho::store {

/// The SQL that takes a database from each version to the next, starting from an empty one.
using Migrations = std::span<const std::string_view>;

Migrations released_migrations();

/// 0 for an empty database. It may be more than this release has. Throws InputError for a database
/// that is another program's, or that a later release has closed to this one. Changes nothing.
std::size_t migrations_applied(Connection& connection);

/// Runs, as one transaction, the migrations that the database lacks. Several servers may at once.
void migrate(Connection& connection, Migrations migrations = released_migrations());

}  // namespace tallyho::store
