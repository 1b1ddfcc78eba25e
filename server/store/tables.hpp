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

/// Shows `visit` every profile, a page at a time, in the order of their accounts' bytes.
void scan_profiles(Connection& connection,
                   const std::function<void(std::span<const Profile>)>& visit);

void write_ban(Connection& connection, const BanChange& change);
/// By kind, and then by target.
std::vector<Ban> read_bans(Connection& connection);
void delete_expired_bans(Connection& connection, UnixTime now);

}  // namespace tallyho::store
