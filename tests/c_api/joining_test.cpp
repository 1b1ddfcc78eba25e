// The stages of joining, joining again from a new port, and asking about a server.
#include <gtest/gtest.h>

#include "shared/sim/math/random.hpp"
#include "tests/c_api/local_match.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::c_api {
namespace {

using Stages = std::vector<std::uint32_t>;

/// Keeps each stage that the game goes through.
void watch_stages(LinkedGame& linked, Stages& stages) {
  linked.each_frame = [&] {
    const std::uint32_t stage = linked.game.status().stage;
    if (stages.empty() || stages.back() != stage) stages.push_back(stage);
  };
}

int admissions(const LocalMatch& match) {
  return static_cast<int>(std::ranges::count(match.rig.connection_events,
                                             net::ConnectionEvent::Kind::admitted,
                                             &net::ConnectionEvent::kind));
}

TEST(Joining, GoesThroughItsStagesAndItsProgressOnlyRises) {
  Random random(1);
  std::string clutter;
  for (int i = 0; i < 5000; ++i) {
    const Vec3 corner{random.between(-4000, 4000), random.between(-4000, 4000),
                      random.between(-900, -99)};
    clutter += level::box_text({corner, corner + Vec3{1, 1, 1}});
  }
  LocalMatch match({}, clutter);
  LinkedGame& linked = match.games.emplace_back(match.rig.address(), client::LinkConditions{100}, 1,
                                                tallyho_options{});
  Stages stages;
  watch_stages(linked, stages);
  std::vector<float> progress;
  ASSERT_TRUE(match.run_until([&] {
    progress.push_back(linked.game.status().progress);
    return !stages.empty() && stages.back() == TALLYHO_STAGE_PLAYING;
  }));
  EXPECT_EQ(stages, (Stages{TALLYHO_STAGE_CONNECTING, TALLYHO_STAGE_DOWNLOADING,
                            TALLYHO_STAGE_ENTERING, TALLYHO_STAGE_PLAYING}));
  EXPECT_TRUE(std::ranges::is_sorted(progress));
  EXPECT_TRUE(std::ranges::any_of(progress, [](float share) { return share > 0 && share < 1; }));
  EXPECT_EQ(progress.back(), 1);
}

TEST(Rejoining, AGameWhosePortChangesIsPlayingAgainWithin3SecondsWithItsScore) {
  for (const client::LinkConditions link : {client::LinkConditions{}, {150}, test::bad_link}) {
    for (const bool old_port_still_receives : {false, true}) {
      test::RigOptions options{.net = {.bind = "127.0.0.1", .port = 0, .max_players = 2}};
      options.match.sim.weapons[Weapon::rifle].damage = 100;
      LocalMatch match(options);
      LinkedGame& linked = match.join({.team = TALLYHO_TEAM_RED}, link);
      match.place(match.join({.team = TALLYHO_TEAM_BLUE}), {200, 0, 0});
      match.place(linked, {});
      Game& game = linked.game;
      game.input.buttons = TALLYHO_BUTTON_FIRE;
      match.run(2);
      ASSERT_EQ(game.standings().at(linked.slot()).score, 1);
      // A server that takes nobody new, and has no slot to spare, still takes it back.
      match.rig.server.refuse_joins({protocol::Reason::restarting});

      Stages stages;
      watch_stages(linked, stages);
      linked.relay.change_ports(old_port_still_receives);
      ASSERT_TRUE(match.run_until([&] { return stages.size() == 3; }, 3));
      EXPECT_EQ(stages,
                (Stages{TALLYHO_STAGE_PLAYING, TALLYHO_STAGE_RECONNECTING, TALLYHO_STAGE_PLAYING}));

      game.input.forward = 1;
      match.run(1);
      EXPECT_EQ(game.standings().at(linked.slot()).score, 1);
      EXPECT_GT(match.rig.match.player(linked.slot())->state.position.x, 100);
      EXPECT_EQ(game.stats().mispredictions, 0U);
    }
  }
}

TEST(Rejoining, AnOutageOrAStallThatPassesLeavesTheConnectionAsItWas) {
  LocalMatch match;
  LinkedGame& linked = match.join({}, {.latency_ms = 80});
  for (const Seconds length : {1.5, 6.0}) {
    linked.relay.set_conditions(test::blackout);
    match.run(length);
    EXPECT_EQ(linked.game.status().stage, TALLYHO_STAGE_RECONNECTING);
    linked.relay.set_conditions({.latency_ms = 80});
    match.run(3);
    EXPECT_EQ(admissions(match), 1) << length;
    match.rig.server_frozen = true;
    match.run(length);
    match.rig.server_frozen = false;
    match.run(3);
    EXPECT_EQ(admissions(match), 1) << length;
  }
  EXPECT_EQ(linked.game.status().stage, TALLYHO_STAGE_PLAYING);
}

TEST(Rejoining, IsNotSetOffByRareSnapshotsOrFrames) {
  LocalMatch match({.net = {.bind = "127.0.0.1", .port = 0, .snapshot_rate = 1}});
  LinkedGame& linked = match.join();
  Stages stages;
  watch_stages(linked, stages);
  match.run(10);
  match.frame_rate = 1;
  match.run(10);
  EXPECT_EQ(stages, Stages{TALLYHO_STAGE_PLAYING});
}

TEST(Rejoining, TellsNothingToAnotherServerAtTheAddress) {
  std::optional<LocalMatch> first(std::in_place);
  const Address address = first->rig.address();
  Game game(to_string(address), {.password = "secret"});
  ASSERT_TRUE(first->run_until([&] { return game.frame(first->rig.now) == TALLYHO_OK; }));
  const Seconds now = first->rig.now;
  first.reset();

  LocalMatch second({.net = {.bind = "127.0.0.1", .port = address.port}, .first_second = now});
  ASSERT_TRUE(second.run_until([&] { return game.frame(second.rig.now) == TALLYHO_ENDED; }, 11));
  EXPECT_EQ(game.status().end_reason, TALLYHO_END_TIMED_OUT);
  EXPECT_EQ(admissions(second), 0);
}

class Query {
 public:
  explicit Query(Address server) {
    EXPECT_EQ(tallyho_open_query(to_string(server).c_str(), &handle), TALLYHO_OK);
  }
  ~Query() { tallyho_close_query(handle); }

  tallyho_result update(Seconds now) { return tallyho_update_query(handle, now, &info); }

  tallyho_query handle = 0;
  tallyho_server_info info = sized<tallyho_server_info>();
};

TEST(Queries, TellWhatABrowserShowsAfterALostDatagram) {
  LocalMatch match(
      {.net = {.name = "Ferme d'été", .bind = "127.0.0.1", .port = 0, .max_players = 12}});
  client::Relay& relay = match.join().relay;
  relay.set_conditions(test::blackout);
  Query query(relay.address());
  EXPECT_FALSE(match.run_until([&] { return query.update(match.rig.now) != TALLYHO_NONE; }, 0.2));
  relay.set_conditions({.latency_ms = 100});
  ASSERT_TRUE(match.run_until([&] { return query.update(match.rig.now) == TALLYHO_OK; }, 1));
  EXPECT_STREQ(query.info.name, "Ferme d'été");
  EXPECT_STREQ(query.info.level_name, "floor");
  EXPECT_STREQ(query.info.version, tallyho_version());
  EXPECT_EQ(std::tuple(query.info.players, query.info.max_players, query.info.needs_password),
            std::tuple(1U, 12U, 0U));
  EXPECT_NEAR(query.info.round_trip_ms, 112, 12);
}

TEST(Queries, EndAfter3SecondsOfJunk) {
  const client::UdpSocket server;
  Query query(server.address());
  Seconds now = 0;
  int asked = 0;
  while (query.update(now) == TALLYHO_NONE && now < 10) {
    now += 0.0625;
    while (const auto request = server.receive()) {
      ++asked;
      for (const char* junk : {"", "\xFF\xFF\xFF\xFFI\x11no end",
                               "\xFF\xFF\xFF\xFF"
                               "Aabcd"})
        server.send(request->from, as_bytes(junk));
    }
  }
  EXPECT_EQ(now, 3);
  EXPECT_EQ(query.update(now), TALLYHO_ENDED);
  EXPECT_EQ(asked, 7);
}

TEST(Queries, HaveHandlesOfTheirOwnAndCheckTheirArguments) {
  const client::UdpSocket server;
  Query query(server.address());
  const Game game(to_string(server.address()));
  EXPECT_EQ(tallyho_update_query(game.client, 0, &query.info), TALLYHO_ERROR_HANDLE);
  EXPECT_EQ(tallyho_close(query.handle), TALLYHO_ERROR_HANDLE);
  EXPECT_EQ(tallyho_close_query(0), TALLYHO_ERROR_HANDLE);
  tallyho_query other = 0;
  for (const tallyho_result result :
       {tallyho_open_query(nullptr, &other), tallyho_open_query("127.0.0.1", nullptr),
        tallyho_open_query("127.0.0.1:x", &other), query.update(NAN),
        tallyho_update_query(query.handle, 0, nullptr)}) {
    EXPECT_EQ(result, TALLYHO_ERROR_ARGUMENT);
  }
}

}  // namespace
}  // namespace tallyho::c_api
