// Copies of a database as of one moment, which servers may be writing all the while.
#pragma once

#include <iosfwd>

#include "server/store/database.hpp"

namespace tallyho::store {

/// Makes a SQLite file that a server can start on. It appears whole or not at all. Returns the
/// count of profiles. Throws InputError when `path` is taken.
std::size_t back_up(Database& database, const std::string& path);

/// Writes every profile and ban as one JSON object.
void export_all(Database& database, std::ostream& out);

/// The same object with only one account's profile and ban. False when it has neither.
bool export_account(Database& database, const std::string& account, std::ostream& out);

}  // namespace tallyho::store
