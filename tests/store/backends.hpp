// Runs a test against both SQLite and PostgreSQL.
#pragma once

#include <gtest/gtest.h>

#include "server/store/database.hpp"
#include "tests/support/postgres.hpp"

namespace tallyho::store {

/// Something that must hold on both backends, given the location of an empty database.
struct Scenario {
  const char* name;
  void (*run)(const std::string& location);
};

#define SCENARIO(function) \
  Scenario { #function, function }

inline void run_on_sqlite(std::span<const Scenario> scenarios) {
  const test::TempFolder folder;
  for (const Scenario& scenario : scenarios) {
    SCOPED_TRACE(scenario.name);
    EXPECT_NO_THROW(scenario.run(folder.file(scenario.name)));
  }
}

/// They share one server, because it is slow to make.
inline void run_on_postgres(std::span<const Scenario> scenarios) {
  test::Postgres postgres;
  for (const Scenario& scenario : scenarios) {
    SCOPED_TRACE(scenario.name);
    EXPECT_NO_THROW(scenario.run(postgres.new_database()));
  }
}

inline Rows run_sql(const std::string& location, std::string_view sql) {
  return connect(location, Access::serve)->run(sql);
}

/// As a server that has long gone.
inline void store_ban(Database& database, const Ban& ban, BanAction action = BanAction::add) {
  database.apply({crypto::random_hex(8), 1, {}, {{ban, action}}}, 0);
}

/// All empty when the account has none.
inline Profile stored_profile(const std::string& location, const std::string& account) {
  const auto found = Database(location, Access::existing).profiles({&account, 1});
  return found.empty() ? Profile{} : found.front();
}

inline std::int64_t stored_xp(const std::string& location, const std::string& account) {
  return stored_profile(location, account).totals.first_aid_xp;
}

#define EXPECT_HOLDS(text, part) EXPECT_PRED_FORMAT2(testing::IsSubstring, part, text)
#define EXPECT_LACKS(text, part) EXPECT_PRED_FORMAT2(testing::IsNotSubstring, part, text)

}  // namespace tallyho::store
