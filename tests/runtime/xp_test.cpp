#include <csignal>
#include <cstdlib>

#include <gtest/gtest.h>

#include "server/store/database.hpp"
#include "server/store/profile.hpp"
#include "shared/sim/math/random.hpp"
#include "tests/runtime/client_group.hpp"
#include "tests/support/postgres.hpp"

namespace tallyho::test {
namespace {

/// Rules under which a medic earns XP as fast as packs can be thrown: shoot a teammate, heal them.
std::vector<std::string> fast_xp_flags(const std::string& database) {
  std::vector<std::string> flags{"--map", project_file("tests/runtime/clinic.map"), "--db",
                                 database};
  for (const char* setting :
       {"combat.friendly_fire=true", "combat.rifle_damage=1", "abilities.rifle.cooldown_ms=0",
        "abilities.pack.cooldown_ms=0", "medic.pack_cost_percent=0",
        "medic.cheap_pack_cost_percent=0", "medic.pack_reach=100",
        "medic.credit_self_inflicted=true", "match.score_limit=100000"}) {
    flags.insert(flags.end(), {"--set", setting});
  }
  return flags;
}

/// A medic and a patient on one server.
class MedicAndPatient {
 public:
  MedicAndPatient(ClientGroup& clients, const ServerProcess& server,
                  client::ClientOptions medic_options) {
    client::ClientOptions patient;
    patient.hello.team = medic_options.hello.team = Team::red;
    medic_options.hello.player_class = PlayerClass::medic;
    clients.join(server, patient);
    medic = &clients.join(server, medic_options);
    first_xp = medic->xp();
  }

  void work() const {
    medic->drive = [tick = 0]() mutable {
      return Input{.buttons = bit_of(++tick % 2 == 0 ? Button::special : Button::fire)};
    };
  }

  int earned() const { return medic->xp() - first_xp; }

  /// Stops work, and waits until all that it earned is on the scoreboard.
  void rest(ClientGroup& clients) const {
    medic->drive = [] { return Input{}; };
    const client::Predictor& predictor = medic->client->world().predictor();
    clients.play_until(
        [&, end = predictor.newest() + 32] { return predictor.acknowledged() > end; });
  }

  ClientGroup::Member* medic;
  int first_xp;
};

Totals stored(const std::string& database, const client::ClientOptions& owner) {
  const std::array accounts{store::key_account(owner.connection.identity.public_key)};
  const auto profiles = store::Database(database, store::Access::serve).profiles(accounts);
  return profiles.empty() ? Totals{} : profiles.front().totals;
}

TEST(Xp, IsThereAfterAReconnectAndAfterARestart) {
  const TempFolder folder;
  const client::ClientOptions ada;
  std::optional<ServerProcess> server(fast_xp_flags(folder.file("db")));
  ClientGroup clients;
  const MedicAndPatient pair(clients, *server, ada);
  pair.work();
  ASSERT_TRUE(clients.play_until([&] { return pair.earned() >= 25; }));
  pair.rest(clients);
  const int xp = pair.earned();
  pair.medic->client->leave();
  EXPECT_EQ(clients.join(*server, ada).xp(), xp);
  EXPECT_TRUE(server->logs("Health_Pack: 1 0\n"));
  EXPECT_TRUE(server->logs("reached First Aid level 1"));
  EXPECT_EQ(server->stop().exit_code, 0);

  server.emplace(fast_xp_flags(folder.file("db")));
  const ClientGroup::Member& again = clients.join(*server, ada);
  EXPECT_TRUE(clients.play_until([&] { return again.xp() == xp; }));
  const Totals totals = stored(folder.file("db"), ada);
  EXPECT_EQ(totals.packs_credited, xp);
  EXPECT_EQ(totals.score, (xp + 3) / 4);
}

TEST(Xp, IsStoredDuringPlayAndAKillCountsNothingTwice) {
  const TempFolder folder;
  const client::ClientOptions ada;
  Random random(1);
  std::int64_t before = 0;
  int worst_loss = 0;
  for (int kill = 0; kill < 20; ++kill) {
    ServerProcess server(fast_xp_flags(folder.file("db")));
    const Process load(server.client_command({"bots", "--count", "16", "--seconds", "60"}));
    ClientGroup clients;
    const MedicAndPatient pair(clients, server, ada);
    pair.work();
    ASSERT_TRUE(clients.play_until([&] { return pair.medic->xp() > before; }));
    const int shown = pair.medic->xp();
    ASSERT_TRUE(
        clients.play_until([&] { return stored(folder.file("db"), ada).first_aid_xp >= shown; }));
    // So that the kill falls anywhere between two writes.
    ASSERT_TRUE(clients.play_until(
        [&, end = pair.medic->xp() + random.below(10)] { return pair.medic->xp() >= end; }));
    server.signal(SIGKILL);
    server.finish();

    const std::int64_t after = stored(folder.file("db"), ada).first_aid_xp;
    EXPECT_GE(after, shown) << kill;
    EXPECT_LE(after - before, pair.medic->packs_thrown) << kill;
    worst_loss = std::max(worst_loss, static_cast<int>(pair.medic->xp() - after));
    before = after;
  }
  RecordProperty("most_xp_lost_at_32_a_second", worst_loss);
}

TEST(Totals, ATeamKillIsStoredAsNoKill) {
  const TempFolder folder;
  const client::ClientOptions ada;
  ServerProcess server(fast_xp_flags(folder.file("db")));
  ClientGroup clients;
  const MedicAndPatient pair(clients, server, ada);
  pair.medic->drive = [] { return Input{.buttons = bit_of(Button::fire)}; };
  ASSERT_TRUE(clients.play_until([&] { return server.err().find("Kill: ") != std::string::npos; }));
  EXPECT_EQ(server.stop().exit_code, 0);
  EXPECT_EQ(stored(folder.file("db"), ada).kills, 0);
}

TEST(Xp, OutlastsAPostgresOutageAndAddsUpAcrossServers) {
  Postgres postgres;
  const client::ClientOptions ada;
  ServerProcess east(fast_xp_flags(postgres.url()));
  ServerProcess west(fast_xp_flags(postgres.url()));
  ClientGroup clients;
  // Both know the account's total as 0 before either has earned anything.
  const std::array pairs{MedicAndPatient(clients, east, ada), MedicAndPatient(clients, west, ada)};
  for (const MedicAndPatient& pair : pairs) pair.work();
  ASSERT_TRUE(clients.play_until([&] { return pairs[0].earned() > 10 && pairs[1].earned() > 10; }));

  postgres.stop();
  const int at_outage = pairs[0].earned();
  client::ClientOptions latecomer;
  latecomer.hello.team = Team::spectator;
  EXPECT_TRUE(clients.join(east, latecomer).client->playing());
  EXPECT_TRUE(clients.play_until([&] {
    return east.metric("tallyho_store_errors_total") >= 2 &&
           west.metric("tallyho_store_errors_total") >= 2 && pairs[0].earned() > at_outage + 10;
  }));
  for (const MedicAndPatient& pair : pairs) pair.rest(clients);
  const int total = pairs[0].earned() + pairs[1].earned();

  postgres.start();
  EXPECT_TRUE(
      clients.play_until([&] { return stored(postgres.url(), ada).first_aid_xp >= total; }));
  for (ServerProcess* server : {&east, &west}) {
    EXPECT_EQ(server->stop().err.find(Postgres::password), std::string::npos);
  }
  EXPECT_EQ(stored(postgres.url(), ada).first_aid_xp, total);
}

TEST(Xp, AndBansArriveOnceAfterAStopWhilePostgresIsDown) {
  Postgres postgres;
  const TempFolder folder;
  const client::ClientOptions ada;
  const auto flags = with_settings(fast_xp_flags(postgres.url()), {"store.spool=" + folder.path()});
  ServerProcess server(flags);
  ServerProcess without_spool(
      with_settings(flags, {"store.spool=" + folder.write("file", "") + "/spool"}));
  ClientGroup clients;
  const MedicAndPatient pair(clients, server, ada);
  pair.work();
  ASSERT_TRUE(clients.play_until([&] { return pair.earned() > 5; }));
  postgres.stop();
  ASSERT_TRUE(
      clients.play_until([&, before = pair.earned()] { return pair.earned() > before + 10; }));
  pair.rest(clients);
  const int xp = pair.earned();
  EXPECT_EQ(server.admin({"ban", "10.9.8.7"}).exit_code, 0);
  EXPECT_EQ(server.stop().exit_code, 0);
  EXPECT_EQ(without_spool.admin({"ban", "10.9.8.6"}).exit_code, 0);
  EXPECT_EQ(without_spool.stop().exit_code, 3);
  EXPECT_TRUE(without_spool.logs("neither the database nor the spool took"));

  postgres.start();
  for (int start = 0; start < 2; ++start) {
    EXPECT_EQ(ServerProcess(flags).admin({"bans"}).out, "10.9.8.7/32  for good  \"\"\n");
    EXPECT_EQ(stored(postgres.url(), ada).first_aid_xp, xp);
  }
}

}  // namespace
}  // namespace tallyho::test
