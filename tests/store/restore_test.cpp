// db restore, and the ways in which a fleet reaches PostgreSQL.
#include <csignal>
#include <filesystem>

#include <fmt/core.h>

#include "shared/util/io/file.hpp"
#include "tests/store/backends.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::store {
namespace {

class Restore : public testing::Test {
 protected:
  /// With all that a database can hold, and accounts that a language would sort otherwise.
  Restore() {
    Database database(folder.file("source.db"), Access::serve);
    Batch batch{"a",
                1,
                {{"token:Zoe",
                  "Zo\u00EB",
                  {1, 2, 3, 4, 5, 6, 7, 8, 9, {{"luck", 3}}, {{"a.b", "c"}, {"a.n", 4}}}}}};
    for (int i = 0; i < 511; ++i)
      batch.increments.push_back({fmt::format("token:{}{}", "aB_"[i % 3], i), "", {i}});
    batch.ban_changes = {{{"token:a", "cheating", std::nullopt, "ada"}},
                         {{"token:B", "", unix_now() + 3600}},
                         {{"token:a", "", std::nullopt, "ada", BanKind::mute}}};
    database.apply(batch, 7);
    db({"backup", backup}, folder.file("source.db"));
  }

  static test::Outcome db(std::vector<std::string> words, const std::string& location) {
    words.insert(words.begin(), "db");
    words.insert(words.end(), {"--db", location});
    return test::run("tallyho-server", words);
  }

  static void expect_refusal(const test::Outcome& outcome, const char* cause) {
    EXPECT_EQ(outcome.exit_code, 2);
    EXPECT_HOLDS(outcome.err, cause);
    EXPECT_LACKS(outcome.err, "not-for-any-log");
  }

  std::string source_json() const { return db({"export"}, folder.file("source.db")).out; }

  test::TempFolder folder;
  std::string backup = folder.file("backup.db");
};

TEST_F(Restore, ReplacesAKilledServersFileWithoutItsLogAndKeepsBoth) {
  const std::string target = folder.file("profiles.db");
  test::ServerProcess server(test::on_small_map({"store.db=" + target}));
  ASSERT_EQ(server.admin({"ban", "10.9.8.7"}).exit_code, 0);
  ASSERT_TRUE(test::eventually(
      [&] { return db({"export"}, target).out.find("10.9.8.7") != std::string::npos; }));
  expect_refusal(db({"restore", backup}, target), "is in use");
  server.signal(SIGKILL);
  server.finish();
  ASSERT_GT(std::filesystem::file_size(target + "-wal"), 0);

  const test::Outcome outcome = db({"restore", backup}, target);
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(db({"export"}, target).out, source_json());
  EXPECT_HOLDS(source_json(), R"("mutes":[)");
  EXPECT_HOLDS(db({"export"}, std::string(split(outcome.err, " \n").back())).out, "10.9.8.7");
}

TEST_F(Restore, ReplacesACorruptFileButTakesNoCorruptBackup) {
  const std::string junk(5000, 'x');
  const std::string target = folder.write("profiles.db", junk);
  const std::string whole = read_file(backup, mebibyte);
  expect_refusal(db({"restore", folder.write("cut.db", whole.substr(0, whole.size() / 2))}, target),
                 "corrupt");
  expect_refusal(db({"restore", folder.write("all.json", source_json())}, target),
                 "not a database");
  expect_refusal(db({"restore", folder.file("absent.db")}, target), "no such database");
  expect_refusal(db({"restore", backup}, backup), "is the backup itself");
  EXPECT_EQ(read_file(target, mebibyte), junk);

  for (const std::string& path : {target, folder.file("new/profiles.db")}) {
    EXPECT_EQ(db({"restore", backup}, path).exit_code, 0);
    EXPECT_EQ(db({"export"}, path).out, source_json());
  }
  EXPECT_EQ(read_file(backup, mebibyte), whole);
}

TEST_F(Restore, AUrlIsNeverTakenForAFile) {
  const std::string url = "postgresql://user:not-for-any-log@127.0.0.1:1/tallyho";
  expect_refusal(db({"backup", url}, folder.file("source.db")), "db restore");
  expect_refusal(db({"restore", url}, folder.file("source.db")), "must be a file");
  expect_refusal(db({"restore", backup}, "postgre" + url.substr(10)), "starts postgresql://");
}

TEST_F(Restore, FillsAnEmptyPostgresWhichThenExportsTheSame) {
  test::Postgres postgres;
  const std::string url =
      postgres.new_database("TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'en-US'");
  const test::Outcome outcome = db({"restore", backup}, url);
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_LACKS(outcome.err, std::string(test::Postgres::password));
  EXPECT_EQ(db({"export"}, url).out, source_json());
  expect_refusal(db({"restore", backup}, url), "is not empty");
  EXPECT_EQ(db({"export"}, url).out, source_json());

  std::optional<Database> server(std::in_place, postgres.url(), Access::serve);
  expect_refusal(db({"restore", backup}, postgres.url()), "is in use");
  server.reset();
  EXPECT_TRUE(test::eventually([&] {
    return db({"restore", backup}, postgres.url()).exit_code == 0;
  }));
}

TEST(Fleet, PassesOverAHostThatCannotBeWritten) {
  const test::Postgres standby;
  const test::Postgres primary;
  Database(standby.url(), Access::serve).apply({"a", 1, {{"token:a", "", {1}}}}, 0);
  run_sql(standby.url(), "ALTER DATABASE postgres SET default_transaction_read_only = on");
  const std::string both = fmt::format("postgresql://tallyho:{}@127.0.0.1:{},127.0.0.1:{}/postgres",
                                       test::Postgres::password, standby.port(), primary.port());
  Database(both, Access::serve).apply({"a", 1, {{"token:a", "", {5}}}}, 0);
  EXPECT_EQ(stored_xp(primary.url(), "token:a"), 5);
  EXPECT_HOLDS(test::run("tallyho-server", {"db", "export", "--db", standby.url()}).out,
               R"("first_aid_xp":1,)");
}

TEST(Fleet, SharesADatabaseThroughPgBouncerAsTheManualSays) {
  const test::Postgres postgres;
  run_sql(postgres.url(),
          "CREATE TABLE invoices (id INT); CREATE SCHEMA games AUTHORIZATION tallyho;"
          "ALTER ROLE tallyho SET search_path = games");
  const test::PgBouncer pooler(postgres);
  Database(pooler.url(), Access::serve).apply({"a", 1, {{"token:a", "", {5}}}}, 0);
  EXPECT_EQ(run_sql(postgres.url(), "SELECT first_aid_xp FROM games.profiles"), Rows{{"5"}});
  EXPECT_HOLDS(test::run("tallyho-server", {"db", "export", "--db", pooler.url()}).out, "token:a");
}

TEST(Fleet, ReadsARotatedPasswordAtTheNextConnection) {
  test::Postgres postgres;
  const test::TempFolder folder;
  const test::ServerProcess server(
      test::on_small_map({"store.db_file=" + folder.write("url", postgres.url() + "\n")}));
  run_sql(postgres.url(), "ALTER ROLE tallyho PASSWORD 'rotated'");
  const std::string url =
      fmt::format("postgresql://tallyho:rotated@127.0.0.1:{}/postgres", postgres.port());
  folder.write("url", url);
  postgres.stop();
  postgres.start();
  EXPECT_EQ(server.admin({"ban", "10.9.8.7"}).exit_code, 0);
  EXPECT_TRUE(server.logs("the database is back"));
  EXPECT_EQ(Database(url, Access::read).bans().size(), 1);
  EXPECT_EQ(server.admin({"reload"}).out, "reloaded; nothing has changed\n");
}

}  // namespace
}  // namespace tallyho::store
