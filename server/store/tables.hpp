// Profiles and bans to and from their tables. The caller owns the transaction.
#pragma once

#include <span>

#include "server/store/ban.hpp"
#include "server/store/connection.hpp"
#include "server/store/profile.hpp"

namespace tallyho::store {

/// Adds each one's totals to its account's, in the order given.
void add_to_profiles(Connection& connection, std::span<const Profile> increments);

std::vector<Profile> read_profiles(Connection& connection, std::span<const std::string> accounts);

/// The next page of profiles in order of account; empty past the last.
std::vector<Profile> read_profiles_after(Connection& connection, const std::string& account);

void write_ban(Connection& connection, const Ban& ban);
std::vector<Ban> read_bans(Connection& connection);
void delete_expired_bans(Connection& connection, UnixTime now);

}  // namespace tallyho::store
