#include <filesystem>

#include "shared/util/io/file.hpp"
#include "tests/store/backends.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::store {
namespace {

namespace fs = std::filesystem;

template <typename Error = InputError>
std::string start_up_error(const std::string& location) {
  return test::error_from<Error>([&] { Database(location, Access::serve); });
}

struct SqliteRefusal : testing::Test {
  test::TempFolder folder;
  std::string path = folder.file("profiles.db");

  void make_sound_database() const {
    Database(path, Access::serve).apply({"a", 1, {{"token:a", "a", {1}}}}, 0);
  }

  template <typename Error = InputError>
  void expect_refused_and_untouched(const std::string& cause) const {
    const std::string before = read_file(path, mebibyte);
    const std::string error = start_up_error<Error>(path);
    EXPECT_HOLDS(error, path + ": ");
    EXPECT_HOLDS(error, cause);
    EXPECT_TRUE(read_file(path, mebibyte) == before);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
  }
};

TEST_F(SqliteRefusal, NotADatabase) {
  for (const std::size_t size : {1, 20, 5000}) {
    write_file(path, std::string(size, 'x'));
    expect_refused_and_untouched("is corrupt, or not a database");
  }
  EXPECT_HOLDS(start_up_error(folder.path()), "is not a file");
}

TEST_F(SqliteRefusal, CutShortOrWithAnyPageSpoiled) {
  make_sound_database();
  const std::string sound = read_file(path, mebibyte);
  constexpr std::size_t page = 4096;
  for (std::size_t start = page; start < sound.size(); start += page) {
    write_file(path, sound.substr(0, start));
    expect_refused_and_untouched("is corrupt");
    write_file(path, std::string(sound).replace(start, page, page, 'x'));
    expect_refused_and_untouched("is corrupt");
  }
}

TEST_F(SqliteRefusal, Foreign) {
  run_sql(path, "CREATE TABLE profiles (id BIGINT)");
  expect_refused_and_untouched("is not a Tallyho database");
}

TEST_F(SqliteRefusal, ForeignWithALogThatACrashLeft) {
  const auto other = connect(folder.file("other.db"), Access::serve);
  other->run("PRAGMA journal_mode = WAL; CREATE TABLE invoices (id BIGINT)");
  for (const std::string end : {"", "-wal"}) fs::copy(other->name() + end, path + end);
  EXPECT_HOLDS(start_up_error(path), "is not a Tallyho database");
  for (const std::string end : {"", "-wal"}) {
    EXPECT_TRUE(read_file(path + end, mebibyte) == read_file(other->name() + end, mebibyte));
  }
}

TEST_F(SqliteRefusal, Newer) {
  make_sound_database();
  run_sql(path, "UPDATE tallyho SET schema_version = 99");
  expect_refused_and_untouched("has schema version 99, from a newer release");
}

TEST_F(SqliteRefusal, WithATableMissing) {
  make_sound_database();
  run_sql(path, "DROP TABLE profiles");
  expect_refused_and_untouched<EnvironmentError>("no such table: profiles");
}

TEST_F(SqliteRefusal, Unwritable) {
  make_sound_database();
  fs::permissions(path, fs::perms::owner_read);
  expect_refused_and_untouched<EnvironmentError>("cannot be written: the file is read-only");
  EXPECT_HOLDS(start_up_error<EnvironmentError>(path + "/under.db"), "cannot be written");
}

TEST(UrlRefusal, AMalformedOneIsNeverQuoted) {
  for (const char* url :
       {"postgresql://u:hunter%zz@127.0.0.1:1/db", "postgresql://u:hunter@[::1/db",
        "postgresql://127.0.0.1:1/hunter@127.0.0.1:1/db", "postgresql://u:a@hunter@127.0.0.1:1/db",
        "postgresql://127.0.0.1:hunter/db", "postgresql://127.0.0.1:1?password=hunter@127.0.0.1:1",
        "postgres://127.0.0.1:1/db?password=a&hunter", "postgresql:/u:hunter@127.0.0.1:1/db",
        "mysql://u:hunter@127.0.0.1:1/db", "host=127.0.0.1 password=hunter", ""}) {
    const std::string error = start_up_error(url);
    EXPECT_HOLDS(error, "URL") << url;
    EXPECT_LACKS(error, "hunter");
  }
}

TEST(PostgresRefusal, NamesTheCauseAndNeverThePassword) {
  test::Postgres postgres;
  const auto expect_failure = [](const std::string& url, const char* cause) {
    const std::string error = start_up_error<EnvironmentError>(url);
    EXPECT_HOLDS(error, "postgresql://tallyho@127.0.0.1:");
    EXPECT_HOLDS(error, cause);
    EXPECT_LACKS(error, std::string(test::Postgres::password));
    EXPECT_LACKS(error, "hunter");
  };
  expect_failure(postgres.url() + "?password=hunter", "password authentication failed");
  expect_failure(postgres.url() + "_absent", "does not exist");

  EXPECT_HOLDS(test::error_from([&] { Database(postgres.url(), Access::existing); }), "is empty");
  EXPECT_EQ(start_up_error(postgres.url()), "(no error)");
  expect_failure(postgres.url() + "?options=-cdefault_transaction_read_only%3Don", "read-only");
  EXPECT_HOLDS(start_up_error(postgres.new_database("ENCODING LATIN1 TEMPLATE template0")),
               "needs UTF8");

  // The way to share a database with another program.
  const std::string shared = postgres.new_database();
  run_sql(shared, "CREATE TABLE invoices (id BIGINT); CREATE SCHEMA game");
  EXPECT_EQ(start_up_error(shared + "?options=-csearch_path%3Dgame"), "(no error)");

  postgres.stop();
  expect_failure(postgres.url(), "Connection refused");
}

}  // namespace
}  // namespace tallyho::store
