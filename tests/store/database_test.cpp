#include <algorithm>
#include <future>
#include <latch>

#include "server/store/archive.hpp"
#include "server/store/schema.hpp"
#include "shared/util/io/file.hpp"
#include "tests/store/backends.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::store {
namespace {

/// Runs `action(0)` to `action(count - 1)` on threads that start together.
void at_once(int count, const std::function<void(int)>& action) {
  std::latch start(count);
  std::vector<std::future<void>> threads(count);
  for (int i = 0; i < count; ++i) {
    threads[i] = std::async(std::launch::async, [&, i] {
      start.arrive_and_wait();
      action(i);
    });
  }
  for (auto& thread : threads) thread.get();
}

std::vector<Profile> one_xp_each(int count) {
  std::vector<Profile> increments(count);
  for (int i = 0; i < count; ++i) increments[i] = {"token:" + std::to_string(i), "", {1}};
  return increments;
}

std::string refusal_of(const std::string& location) {
  return test::error_from([&] { Database(location, Access::serve); });
}

void increments_add_up_and_text_stays_text(const std::string& location) {
  const std::string account = "token:'); DROP TABLE profiles; --?";
  const Totals amounts{1, 2, 3, -4, 5, 6, 7, 8, 5'000'000'000};
  Database database(location, Access::serve);
  database.apply({"a", 1, {{account, "old", amounts}}}, 100);
  database.apply({"a", 2, {{account, "007 \"é\" $1 \\", amounts}}}, 200);
  database.apply({"a", 3, {{account, "", {}}}}, 300);
  const Profile expected{
      account, "007 \"é\" $1 \\", {2, 4, 6, -8, 10, 12, 14, 16, 10'000'000'000}, 300};
  EXPECT_EQ(stored_profile(location, account), expected);

  EXPECT_TRUE(database.forget(account));
  EXPECT_FALSE(database.forget(account));
  EXPECT_EQ(stored_profile(location, account), Profile{});
}

void a_batch_counts_once_however_it_is_repeated(const std::string& location) {
  Database database(location, Access::serve);
  for (const int number : {1, 1, 2, 1, 2, 10, 9}) database.apply({"a", number, one_xp_each(1)}, 0);
  EXPECT_EQ(stored_xp(location, "token:0"), 3);
  at_once(3, [&](int) { Database(location, Access::existing).apply({"b", 1, one_xp_each(1)}, 0); });
  EXPECT_EQ(stored_xp(location, "token:0"), 4);
}

void a_failed_batch_leaves_nothing(const std::string& location) {
  Database database(location, Access::serve);
  const Batch batch{"a", 1, one_xp_each(1)};
  run_sql(location, "ALTER TABLE profiles RENAME TO away");
  EXPECT_THROW(database.apply(batch, 0), EnvironmentError);
  run_sql(location, "ALTER TABLE away RENAME TO profiles");
  database.apply(batch, 0);
  EXPECT_EQ(stored_xp(location, "token:0"), 1);
}

void servers_start_together_and_add_up_exactly(const std::string& location) {
  at_once(4, [&](int server) {
    Database database(location, Access::serve);
    Batch batch{std::to_string(server), 0, one_xp_each(300)};
    if (server % 2 == 1) std::ranges::reverse(batch.increments);
    while (++batch.number <= 5) database.apply(batch, 0);
  });
  EXPECT_EQ(
      run_sql(location, "SELECT COUNT(*), MIN(first_aid_xp), MAX(first_aid_xp) FROM profiles"),
      (Rows{{"300", "20", "20"}}));
}

void old_writers_and_expired_bans_are_swept(const std::string& location) {
  Database database(location, Access::serve);
  const UnixTime now = unix_now();
  database.apply({"gone", 1, one_xp_each(1)}, now - writer_memory_seconds - 1);
  for (const int number : {1, 2}) database.apply({"live", number, one_xp_each(1)}, now);
  const std::vector<Ban> lasting{{"token:a", "for ever"}, {"token:b", "a day", now + 86400}};
  store_ban(database, {"token:a", "to be replaced", now + 86400});
  store_ban(database, {"token:c", "over", 0});
  for (const Ban& ban : lasting) store_ban(database, ban);
  EXPECT_EQ(Database(location, Access::serve).bans(), lasting);
  EXPECT_EQ(run_sql(location, "SELECT writer FROM writers"), Rows{{"live"}});
}

void the_longer_ban_stands_unless_it_is_replaced(const std::string& location) {
  Database database(location, Access::serve);
  BanList in_memory;
  const Ban for_good{"token:a", "cheating", std::nullopt, "ada"};
  const Ban minute{"token:a", "language", unix_now() + 60};
  const Ban hour{"token:a", "again", unix_now() + 3600};
  const Ban mute{"token:a", "", unix_now() + 60, "ada", BanKind::mute};
  using enum BanAction;
  const std::vector<std::pair<BanChange, std::vector<Ban>>> steps{
      {{for_good, add}, {for_good}}, {{minute, add}, {for_good}}, {{minute, replace}, {minute}},
      {{hour, add}, {hour}},         {{minute, add}, {hour}},     {{mute, add}, {hour, mute}},
      {{hour, lift}, {mute}},        {{mute, lift}, {}}};
  for (const auto& [change, standing] : steps) {
    store_ban(database, change.ban, change.action);
    in_memory.apply(change);
    EXPECT_EQ(database.bans(), standing);
    EXPECT_EQ(in_memory.in_force(unix_now()), standing);
  }
}

void version_1_opens(const std::string& location) {
  run_sql(location, read_file(test::project_file("tests/store/version_1.sql"), mebibyte));
  Database database(location, Access::serve);
  database.apply({"a", 1, {{"token:veteran", "", {1}}}}, 1790000001);
  EXPECT_EQ(stored_profile(location, "token:veteran"),
            (Profile{"token:veteran", "médic", {142, 2, 3, -4, 5, 6, 7, 8, 9}, 1790000001}));
  EXPECT_EQ(database.bans(), (std::vector<Ban>{{"203.0.113.0/24", "flooding"},
                                               {"token:cheat", "aimbot", 9000000000}}));
}

void an_upgrade_runs_once_and_older_releases_go_on(const std::string& location) {
  Database running(location, Access::serve);
  std::vector next(released_migrations().begin(), released_migrations().end());
  next.emplace_back("ALTER TABLE profiles ADD COLUMN hats BIGINT NOT NULL DEFAULT 0");
  next.emplace_back("this fails");
  EXPECT_THROW(migrate(*connect(location, Access::serve), next), EnvironmentError);
  EXPECT_EQ(migrations_applied(*connect(location, Access::serve)), released_migrations().size());

  next.pop_back();
  at_once(3, [&](int) { migrate(*connect(location, Access::serve), next); });
  running.apply({"a", 1, one_xp_each(1)}, 0);
  EXPECT_EQ(run_sql(location, "SELECT first_aid_xp, hats FROM profiles"), (Rows{{"1", "0"}}));
  Database(location, Access::serve).apply({"b", 1, one_xp_each(1)}, 0);
  EXPECT_EQ(migrations_applied(*connect(location, Access::serve)), next.size());

  run_sql(location, "UPDATE tallyho SET schema_version = 2");
  EXPECT_HOLDS(refusal_of(location), "from a newer release");
  EXPECT_THROW(Database(location, Access::existing), InputError);
}

void version_1_is_read_without_an_upgrade(const std::string& location) {
  run_sql(location, read_file(test::project_file("tests/store/version_1.sql"), mebibyte));
  EXPECT_EQ(stored_xp(location, "token:veteran"), 141);
  EXPECT_EQ(migrations_applied(*connect(location, Access::existing)), 1);
}

void servers_at_once_add_up_any_number_of_skills(const std::string& location) {
  constexpr int skills = 100;
  constexpr int batches = 10;
  Totals more;
  for (int skill = 0; skill < skills; ++skill) more.xp_in("skill_" + std::to_string(skill)) = skill;
  at_once(3, [&](int server) {
    Database database(location, Access::serve);
    for (int number = 1; number <= batches; ++number)
      database.apply(
          {std::to_string(server), number, {{"token:1", "", more}, {"token:2", "", {1}}}}, 0);
  });
  Totals stored = stored_profile(location, "token:1").totals;
  EXPECT_EQ(stored.added_skill_xp.size(), skills);
  EXPECT_EQ(stored.xp_in("skill_7"), 3 * batches * 7);
  EXPECT_EQ(stored_profile(location, "token:2").totals, Totals{std::int64_t{3} * batches});
}

void values_are_replaced_removed_and_backed_up(const std::string& location) {
  const std::string awkward = R"(é '); -- ? "\)";
  Database database(location, Access::serve);
  database.apply({"a", 1, {{"token:1", "", {.values = {{"a", 1}, {"b", 2}, {"c", awkward}}}}}}, 0);
  database.apply({"a", 2, {{"token:1", "", {.values = {{"a", "one"}, {"b", {}}}}}}}, 0);
  const AccountValues wanted{{"a", "one"}, {"c", awkward}};
  EXPECT_EQ(stored_profile(location, "token:1").totals.values, wanted);
  const test::TempFolder folder;
  back_up(database, folder.file("copy.db"));
  EXPECT_EQ(stored_profile(folder.file("copy.db"), "token:1").totals.values, wanted);
  run_sql(location, "UPDATE profiles SET skills = '[1'");
  EXPECT_THROW(stored_profile(location, "token:1"), InputError);
}

void another_programs_database_is_refused(const std::string& location) {
  run_sql(location, "CREATE TABLE invoices (id BIGINT)");
  EXPECT_HOLDS(refusal_of(location), "not a Tallyho database: it holds other tables, such as 'inv");
  const auto connection = connect(location, Access::existing);
  EXPECT_EQ(connection->run(connection->dialect().list_tables), Rows{{"invoices"}});
}

void a_scan_sees_one_moment_and_holds_up_no_writer(const std::string& location) {
  Database server(location, Access::serve);
  Batch batch{"a", 1, one_xp_each(600)};
  server.apply(batch, 0);
  std::int64_t sum = 0;
  Database(location, Access::existing).scan([&](std::span<const Profile> page) {
    for (const Profile& profile : page) sum += profile.totals.first_aid_xp;
    ++batch.number;
    server.apply(batch, 0);
  });
  EXPECT_GT(batch.number, 2) << "there must be several pages";
  EXPECT_EQ(sum, 600);
}

void a_server_starts_on_a_backup(const std::string& location) {
  Database database(location, Access::serve);
  database.apply({"a", 1, one_xp_each(600)}, 7);
  database.apply({"a", 2, {{"token:599", "é", {1, 2, 3, 4, 5, 6, 7, 8, 9}}}}, 8);
  store_ban(database, {"10.0.0.0/8", "spam"});
  const test::TempFolder folder;
  EXPECT_EQ(back_up(database, folder.file("copy.db")), 600);
  EXPECT_THROW(back_up(database, folder.file("copy.db")), InputError);

  Database copy(folder.file("copy.db"), Access::serve);
  std::ostringstream original_json;
  std::ostringstream copy_json;
  export_all(database, original_json);
  export_all(copy, copy_json);
  EXPECT_EQ(copy_json.str(), original_json.str());
  EXPECT_EQ(stored_xp(folder.file("copy.db"), "token:599"), 2);
}

constexpr std::array database_scenarios{SCENARIO(increments_add_up_and_text_stays_text),
                                        SCENARIO(a_batch_counts_once_however_it_is_repeated),
                                        SCENARIO(a_failed_batch_leaves_nothing),
                                        SCENARIO(servers_start_together_and_add_up_exactly),
                                        SCENARIO(old_writers_and_expired_bans_are_swept),
                                        SCENARIO(the_longer_ban_stands_unless_it_is_replaced),
                                        SCENARIO(version_1_opens),
                                        SCENARIO(version_1_is_read_without_an_upgrade),
                                        SCENARIO(servers_at_once_add_up_any_number_of_skills),
                                        SCENARIO(values_are_replaced_removed_and_backed_up),
                                        SCENARIO(an_upgrade_runs_once_and_older_releases_go_on),
                                        SCENARIO(another_programs_database_is_refused),
                                        SCENARIO(a_scan_sees_one_moment_and_holds_up_no_writer),
                                        SCENARIO(a_server_starts_on_a_backup)};

TEST(Database, OnSqlite) { run_on_sqlite(database_scenarios); }
TEST(Database, OnPostgres) { run_on_postgres(database_scenarios); }

}  // namespace
}  // namespace tallyho::store
