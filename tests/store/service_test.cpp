#include <filesystem>
#include <future>

#include <spdlog/logger.h>
#include <spdlog/sinks/ringbuffer_sink.h>

#include "server/store/profile_service.hpp"
#include "server/store/spool_folder.hpp"
#include "shared/util/error.hpp"
#include "tests/store/backends.hpp"

namespace tallyho::store {
namespace {

using namespace std::chrono_literals;
using test::eventually;

constexpr const char* medic = "token:medic";
constexpr IpAddress some_address = IpAddress::v4(0xCB007109);  // 203.0.113.9

/// Shared whole with a worker, which may outlive its test. Were the logger the sink's last owner,
/// the release would be inside libspdlog, where ThreadSanitizer cannot see its ordering.
struct Logging {
  std::shared_ptr<spdlog::sinks::ringbuffer_sink_mt> sink =
      std::make_shared<spdlog::sinks::ringbuffer_sink_mt>(100);
  spdlog::logger logger{"store", sink};
};

/// A service and its log.
struct Server {
  std::shared_ptr<Logging> logging = std::make_shared<Logging>();
  test::TempFolder folder;
  ProfileService service;

  explicit Server(Database database, const std::string& spool = "")
      : service(std::move(database), spool.empty() ? folder.path() : spool,
                {logging, &logging->logger}) {}
  explicit Server(const std::string& location, const std::string& spool = "")
      : Server(Database(location, Access::serve), spool) {}

  std::string log() const {
    std::string text;
    for (const std::string& line : logging->sink->last_formatted()) text += line;
    return text;
  }

  /// The XP in the next answer of that kind, or -1.
  std::int64_t await_answer(bool complete) {
    std::vector<Lookup> answers;
    const bool came = eventually([&] {
      service.collect(answers);
      return !answers.empty() && answers[0].complete == complete;
    });
    return came ? answers[0].totals.first_aid_xp : -1;
  }

  std::int64_t true_xp() {
    service.request(medic);
    return await_answer(true);
  }

  bool await_log(const char* text) const {
    return eventually([&] { return log().find(text) != std::string::npos; });
  }
};

/// A real connection, with a hook that runs in place of each commit.
class HookedConnection final : public Connection {
 public:
  using Hook = std::function<void(Connection&)>;

  static Database open(const std::string& location, const Hook& commit) {
    const Database made(location, Access::serve);
    return {[=](Access access) {
              return std::make_unique<HookedConnection>(connect(location, access), commit);
            },
            Access::existing};
  }

  HookedConnection(std::unique_ptr<Connection> real, Hook commit)
      : real_(std::move(real)), commit_(std::move(commit)) {}

  const std::string& name() const override { return real_->name(); }
  const Dialect& dialect() const override { return real_->dialect(); }
  void adopt() override { real_->adopt(); }
  void scan(std::string_view sql, std::size_t page_rows, const PageVisitor& visit) override {
    real_->scan(sql, page_rows, visit);
  }
  Rows run(std::string_view sql, const Row& values) override {
    if (sql != "COMMIT") return real_->run(sql, values);
    commit_(*real_);
    return {};
  }

 private:
  std::unique_ptr<Connection> real_;
  Hook commit_;
};

void credits_are_written_unasked_and_survive_a_restart(const std::string& location) {
  Server first(location);
  EXPECT_EQ(first.true_xp(), 0);
  first.service.credit(medic, std::string("bad\xFF\0name", 9), {.first_aid_xp = 4, .revives = 1});
  EXPECT_TRUE(eventually([&] { return stored_xp(location, medic) == 4; }));
  EXPECT_EQ(stored_profile(location, medic).name, "bad\uFFFD name");
  first.service.credit(medic, "", {1});
  EXPECT_TRUE(first.service.close(test::timeout));
  EXPECT_EQ(Server(location).true_xp(), 5);
}

void lost_commits_and_lost_answers_count_once(const std::string& location) {
  // In turn: the commit is lost, its answer is lost, and all goes well.
  Server server(HookedConnection::open(location, [count = std::make_shared<int>()](auto& real) {
    const int turn = (*count)++ % 3;
    if (turn != 0) real.run("COMMIT");
    if (turn != 2) throw EnvironmentError("the line went dead");
  }));
  server.service.credit(medic, "", {1});
  ASSERT_TRUE(eventually([&] { return server.service.health().errors >= 2; }));
  server.service.credit(medic, "", {10});
  EXPECT_EQ(server.true_xp(), 11);
  EXPECT_TRUE(server.service.close(test::timeout));
  EXPECT_EQ(stored_xp(location, medic), 11);
  EXPECT_EQ(server.service.health().errors, 4);
}

void two_servers_credit_one_account(const std::string& location) {
  std::array servers{Server(location), Server(location)};
  for (int i = 0; i < 400; ++i) {
    servers[i % 2].service.credit(medic, "", {1});
    servers[i % 2].service.request(medic);  // makes each write at once, so that they collide
    std::this_thread::sleep_for(200us);
  }
  for (Server& server : servers) EXPECT_TRUE(server.service.close(test::timeout));
  EXPECT_EQ(stored_xp(location, medic), 400);
}

void bans_hold_at_once_and_reach_other_servers(const std::string& location) {
  Server here(location);
  here.service.ban({medic, "for now"});
  EXPECT_TRUE(here.service.find_ban(medic, any_ip));
  ASSERT_TRUE(eventually([&] { return Database(location, Access::existing).bans().size() == 1; }));
  Server there(location);
  EXPECT_TRUE(there.service.find_ban(medic, any_ip));

  const std::uint64_t version = there.service.bans_version();
  EXPECT_TRUE(here.service.unban(medic));
  EXPECT_FALSE(here.service.unban(medic));
  EXPECT_THROW(here.service.ban({"someone"}), InputError);
  const Ban range = here.service.ban({"203.0.113.77/24", "two\nlines", unix_now() + 3600});
  EXPECT_EQ(range.target + " " + range.reason, "203.0.113.0/24 two lines");
  EXPECT_TRUE(eventually([&] { return there.service.bans() == std::vector{range}; }));
  EXPECT_EQ(there.service.find_ban(medic, some_address), range);
  EXPECT_FALSE(there.service.find_ban(medic, IpAddress::v4(some_address.to_v4() + 256)));
  EXPECT_NE(there.service.bans_version(), version);
}

/// Its first commit gets through if `commits`, and none is ever answered.
Database unanswering(const std::string& location, bool commits) {
  return HookedConnection::open(location, [first = std::make_shared<bool>(commits)](auto& real) {
    if (std::exchange(*first, false)) real.run("COMMIT");
    throw EnvironmentError("the line went dead");
  });
}

void what_is_spooled_arrives_once(const std::string& location) {
  const test::TempFolder spool;
  Totals expected;
  for (const bool commits : {false, true}) {
    Server server(unanswering(location, commits), spool.file(commits ? "b" : "a"));
    server.service.credit(medic, "ada", {.first_aid_xp = 1, .values = {{"gone", 1}}});
    ASSERT_TRUE(eventually([&] { return server.service.health().errors > 0; }));
    const Totals later{.first_aid_xp = 10,
                       .added_skill_xp = {{"luck", 2}},
                       .values = {{"gone", {}}, {"kept", "x"}}};
    server.service.credit(medic, "", later);
    for (int i = 0; i < 100; ++i) server.service.ban({"token:" + std::to_string(i), "", {}, "eve"});
    server.service.unban("token:0");
    EXPECT_TRUE(server.service.close(10ms));
    EXPECT_HOLDS(server.log(), "for the next start");
    settle_values((expected += Totals{1}) += later);
  }
  // As if the server had died between writing them and deleting their file.
  std::filesystem::copy(spool.file("b"), spool.file("b again"));
  for (const char* folder : {"a", "b", "b again"}) {
    Server next(location, spool.file(folder));
    EXPECT_EQ(next.service.bans().size(), folder == std::string("b again") ? 98 : 99) << folder;
    if (folder == std::string("b")) next.service.unban("token:1");
    EXPECT_TRUE(next.service.close(test::timeout));
    EXPECT_TRUE(std::filesystem::is_empty(spool.file(folder)));
  }
  EXPECT_EQ(stored_profile(location, medic).totals, expected);
}

constexpr std::array service_scenarios{SCENARIO(what_is_spooled_arrives_once),
                                       SCENARIO(credits_are_written_unasked_and_survive_a_restart),
                                       SCENARIO(lost_commits_and_lost_answers_count_once),
                                       SCENARIO(two_servers_credit_one_account),
                                       SCENARIO(bans_hold_at_once_and_reach_other_servers)};

TEST(ProfileService, OnSqlite) { run_on_sqlite(service_scenarios); }
TEST(ProfileService, OnPostgres) { run_on_postgres(service_scenarios); }

void play_through_an_outage(Server& server, const std::function<void()>& end_outage) {
  const std::uint64_t errors = server.service.health().errors;
  server.service.credit(medic, "", {1});
  server.service.request(medic);
  EXPECT_EQ(server.await_answer(false), 21) << "the last total known, and what was earned since";
  EXPECT_TRUE(server.service.find_ban(medic, some_address));
  server.service.ban({"token:cheat", "during the outage"});
  EXPECT_TRUE(server.service.find_ban("token:cheat", any_ip));
  ASSERT_TRUE(eventually([&] { return server.service.health().errors > errors; }));
  server.service.credit(medic, "", {2});
  EXPECT_FALSE(server.service.health().reachable);
  EXPECT_GT(server.service.health().lag_seconds, 0);

  end_outage();
  EXPECT_EQ(server.await_answer(true), 123) << "with what another server had added";
  EXPECT_TRUE(server.await_log("the database is back"));
  EXPECT_TRUE(server.service.health().reachable);
  EXPECT_TRUE(server.service.close(test::timeout));
  EXPECT_HOLDS(server.log(), "the database is unavailable");
  EXPECT_LACKS(server.log(), std::string(test::Postgres::password));
}

TEST(ProfileService, PlayGoesOnWhilePostgresIsStoppedOrFrozen) {
  using test::Postgres;
  Postgres postgres;
  for (const auto& outage : {std::pair(&Postgres::stop, &Postgres::start),
                             std::pair(&Postgres::freeze, &Postgres::thaw)}) {
    const std::string url = postgres.new_database();
    Database other(url, Access::serve);
    other.apply({"other", 1, {{medic, "", {20}}}}, unix_now());
    store_ban(other, {"203.0.113.0/24", "from before"});
    Server server(url);
    EXPECT_EQ(server.true_xp(), 20);
    other.apply({"other", 2, {{medic, "", {100}}}}, unix_now());

    (postgres.*outage.first)();
    play_through_an_outage(server, [&] { (postgres.*outage.second)(); });
    EXPECT_EQ(stored_xp(url, medic), 123);
    EXPECT_EQ(Database(url, Access::existing).bans().size(), 2);
  }
}

TEST(Spool, IsLeftAloneWhileItsServerLivesAndWhenItIsNotForThisDatabase) {
  const test::TempFolder folder;
  const std::string spool = folder.file("spool");
  const auto spooled = [&] { return SpoolFolder(spool, "store-").ids().size(); };
  Server living(unanswering(folder.file("db"), false), spool);
  living.service.credit(medic, "", {3});
  ASSERT_TRUE(eventually([&] { return spooled() == 1; }));
  EXPECT_EQ(Server(folder.file("db"), spool).true_xp(), 0);

  living.service.close(10ms);
  folder.write("spool/store-damaged.json", R"({"version": 1, "data)");
  Server other(folder.file("other.db"), spool);
  EXPECT_EQ(other.true_xp(), 0);
  EXPECT_HOLDS(other.log(), "is left in the spool: it is for");
  EXPECT_HOLDS(other.log(), "store-damaged.json is left in the spool");
  EXPECT_EQ(Server(folder.file("db"), spool).true_xp(), 3);
  EXPECT_EQ(spooled(), 1);
}

TEST(ProfileService, ADeletedFileIsNoticedAndWhatIsEarnedSinceIsKept) {
  const test::TempFolder folder;
  Server server(folder.file("db"), folder.file("spool"));
  for (const char* name : {"db", "db-wal", "db-shm"}) std::filesystem::remove(folder.file(name));
  EXPECT_TRUE(server.await_log("has been deleted or replaced while in use"));
  EXPECT_FALSE(server.service.health().reachable);
  server.service.credit(medic, "", {3});
  EXPECT_TRUE(server.service.close(10ms));
  EXPECT_EQ(Server(folder.file("db"), folder.file("spool")).true_xp(), 3);
}

TEST(ProfileService, NothingWaitsForADatabaseThatHangs) {
  const test::TempFolder folder;
  std::promise<void> release;
  auto in_use = std::make_shared<int>();
  const std::weak_ptr<int> watch = in_use;
  Server server(HookedConnection::open(
      folder.file("db"),
      [hang = release.get_future().share(), in_use = std::move(in_use)](auto&) { hang.wait(); }));
  server.service.credit(medic, "", {3});
  server.service.request(medic);
  EXPECT_EQ(server.await_answer(false), 3);
  for (std::size_t i = 0; i < max_unwritten_ban_changes; ++i) server.service.ban({medic});
  EXPECT_THROW(server.service.ban({medic}), EnvironmentError);

  EXPECT_TRUE(server.service.close(10ms));
  EXPECT_HOLDS(server.log(), "the latest XP of 1 accounts and 4096 changes");
  release.set_value();
  EXPECT_TRUE(eventually([&] { return watch.expired(); })) << "the thread left behind must end";
}

}  // namespace
}  // namespace tallyho::store
