// Copies of a database as of one moment, which servers may be writing all the while, and the way
// back from one.
#pragma once

#include <iosfwd>

#include "server/store/database.hpp"

namespace tallyho::store {

/// Makes a SQLite file that a server can start on. It appears whole or not at all. Returns the
/// count of profiles. Throws InputError when `path` is taken.
std::size_t back_up(Database& database, const std::string& path);

struct Restored {
  std::string name;  ///< of the target, with no password
  std::size_t profiles = 0;
  std::string replaced;  ///< where the file that was there has gone, if there was one
};

/// Puts a backup in the place of a SQLite file, or into an empty PostgreSQL database. Throws
/// InputError, with nothing changed, for a target that is in use or a backup that is damaged.
Restored restore(const std::string& backup, const std::string& target);

/// Writes every profile and ban as one JSON object.
void export_all(Database& database, std::ostream& out);

/// The same object with only one account's profile and ban. False when it has neither.
bool export_account(Database& database, const std::string& account, std::ostream& out);

}  // namespace tallyho::store
