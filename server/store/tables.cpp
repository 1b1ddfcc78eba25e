#include "server/store/tables.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "server/store/profile_json.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

/// Enough that a distant database's round trip matters little.
constexpr std::size_t rows_per_statement = 256;

/// The `expires_at` of a ban that has no end.
constexpr UnixTime never_expires = 0;

template <typename Item, typename Action>
void for_each_chunk(std::span<const Item> items, Action action) {
  for (std::size_t start = 0; start < items.size(); start += rows_per_statement) {
    action(items.subspan(start, std::min(rows_per_statement, items.size() - start)));
  }
}

std::string repeated(std::string_view item, std::size_t count) {
  std::string list(item);
  while (--count > 0) list.append(",").append(item);
  return list;
}

std::string profile_columns() {
  std::string columns = "account, name, updated_at";
  for (const Counter& counter : counters) columns.append(", ").append(counter.name);
  return columns;
}

std::string addition_sql(std::size_t row_count) {
  std::string sql = fmt::format(
      "INSERT INTO profiles ({}) VALUES {} ON CONFLICT (account) DO UPDATE SET "
      "name = COALESCE(NULLIF(excluded.name, ''), profiles.name), updated_at = excluded.updated_at",
      profile_columns(), repeated("(?,?,?," + repeated("?", counters.size()) + ")", row_count));
  for (const Counter& counter : counters) {
    sql += fmt::format(", {0} = profiles.{0} + excluded.{0}", counter.name);
  }
  return sql;
}

/// The two columns that the second migration adds after the counters.
void read_json_columns(const Connection& connection, std::span<const std::string> columns,
                       Profile& profile) {
  try {
    nlohmann::json::parse(columns[0]).get_to(profile.totals.added_skill_xp);
    profile.totals.values = values_from(nlohmann::json::parse(columns[1]));
  } catch (const nlohmann::json::exception&) {
    throw InputError(
        connection.name(), 0,
        "is corrupt: the skills or values of " + quote(profile.account) + " are damaged");
  }
}

/// `rows` have whatever columns there are, as a database that is only read is never upgraded.
void append_profiles(const Connection& connection, const Rows& rows, std::vector<Profile>& found) {
  constexpr std::size_t first_columns = 3 + counters.size();
  for (const Row& row : rows) {
    if (row.size() < first_columns)
      throw InputError(connection.name(), 0, "is corrupt: its profiles lack a column");
    Profile profile{row[0], row[1], {}, integer_in(connection, row[2])};
    for (std::size_t i = 0; i < counters.size(); ++i) {
      profile.totals.*counters[i].field = integer_in(connection, row[3 + i]);
    }
    if (row.size() >= first_columns + 2)
      read_json_columns(connection, std::span(row).subspan(first_columns), profile);
    found.push_back(std::move(profile));
  }
}

/// The transaction has already written these rows, and so nobody else can until it ends.
void merge_json_columns(Connection& connection, std::span<const Profile> increments) {
  std::vector<std::string> accounts;
  for (const auto& [account, name, totals, updated_at] : increments) {
    if (!totals.added_skill_xp.empty() || !totals.values.empty()) accounts.push_back(account);
  }
  if (accounts.empty()) return;
  Row values;
  for (Profile& stored : read_profiles(connection, accounts)) {
    const Totals& more = std::ranges::find(increments, stored.account, &Profile::account)->totals;
    settle_values(stored.totals += more);
    values.insert(values.end(),
                  {stored.account, nlohmann::json(stored.totals.added_skill_xp).dump(),
                   to_json(stored.totals.values).dump()});
  }
  connection.run(
      fmt::format("UPDATE profiles SET skills = merged.column2, script_values = "
                  "merged.column3 FROM (VALUES {}) AS merged WHERE account = merged.column1",
                  repeated("(?,?,?)", accounts.size())),
      values);
}

}  // namespace

void add_to_profiles(Connection& connection, std::span<const Profile> increments) {
  for_each_chunk(increments, [&](std::span<const Profile> chunk) {
    Row values;
    for (const Profile& profile : chunk) {
      values.insert(values.end(),
                    {profile.account, profile.name, std::to_string(profile.updated_at)});
      for (const Counter& counter : counters) {
        values.push_back(std::to_string(profile.totals.*counter.field));
      }
    }
    connection.run(addition_sql(chunk.size()), values);
    merge_json_columns(connection, chunk);
  });
}

std::vector<Profile> read_profiles(Connection& connection, std::span<const std::string> accounts) {
  std::vector<Profile> found;
  for_each_chunk(accounts, [&](std::span<const std::string> chunk) {
    const auto sql =
        "SELECT * FROM profiles WHERE account IN (" + repeated("?", chunk.size()) + ")";
    append_profiles(connection, connection.run(sql, Row(chunk.begin(), chunk.end())), found);
  });
  return found;
}

void scan_profiles(Connection& connection,
                   const std::function<void(std::span<const Profile>)>& visit) {
  const auto sql = fmt::format("SELECT * FROM profiles ORDER BY account COLLATE {}",
                               connection.dialect().byte_order);
  connection.scan(sql, rows_per_statement, [&](const Rows& rows) {
    std::vector<Profile> page;
    append_profiles(connection, rows, page);
    visit(page);
  });
}

void write_ban(Connection& connection, const BanChange& change) {
  const auto& [ban, action] = change;
  if (action == BanAction::lift) {
    connection.run(fmt::format("DELETE FROM {} WHERE target = ?", name_of(ban.kind)), {ban.target});
    return;
  }
  std::string sql = fmt::format(
      "INSERT INTO {} AS kept (target, reason, expires_at, name) VALUES (?, ?, ?, ?) "
      "ON CONFLICT (target) DO UPDATE SET reason = excluded.reason, "
      "expires_at = excluded.expires_at, name = excluded.name",
      name_of(ban.kind));
  // Another server may have made a longer one since this one last looked.
  if (action == BanAction::add && ban.expires_at)
    sql +=
        fmt::format(" WHERE kept.expires_at BETWEEN {} AND excluded.expires_at", never_expires + 1);
  // A ban that ended in 1970 or before must not read back as one that never ends.
  const UnixTime end = ban.expires_at ? std::max(*ban.expires_at, UnixTime{1}) : never_expires;
  connection.run(sql, {ban.target, ban.reason, std::to_string(end), ban.name});
}

std::vector<Ban> read_bans(Connection& connection) {
  const Rows tables = connection.run(connection.dialect().list_tables);
  std::vector<Ban> bans;
  for (const BanKind kind : ban_kinds) {
    // A database that is only read may be from before mutes and names.
    const std::string table(name_of(kind));
    if (kind == BanKind::mute && std::ranges::count(tables, Row{table}) == 0) continue;
    for (const Row& row : connection.run(fmt::format("SELECT * FROM {} ORDER BY target COLLATE {}",
                                                     table, connection.dialect().byte_order))) {
      if (row.size() < 3)
        throw InputError(connection.name(), 0, "is corrupt: its " + table + " lack a column");
      const UnixTime end = integer_in(connection, row[2]);
      bans.push_back({row[0], row[1], end == never_expires ? std::nullopt : std::optional(end),
                      row.size() > 3 ? row[3] : "", kind});
    }
  }
  return bans;
}

void delete_expired_bans(Connection& connection, UnixTime now) {
  for (const BanKind kind : ban_kinds) {
    connection.run(
        fmt::format("DELETE FROM {} WHERE expires_at <> ? AND expires_at <= ?", name_of(kind)),
        {std::to_string(never_expires), std::to_string(now)});
  }
}

}  // namespace tallyho::store
