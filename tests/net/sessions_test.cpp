#include <utility>

#include <gtest/gtest.h>

#include "tests/net/rig.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

using protocol::Reason;

std::optional<Reason> ending_of(Rig& rig, TestClient& player) {
  rig.run_until([&] { return player.ending().has_value(); }, 15);
  return player.ending();
}

TEST(Sessions, AClientGetsTheServersLevelAndSettingsToTheBit) {
  RigOptions options;
  options.match.sim.movement.friction = 4.123457F;
  options.net.name = "Home Farm";
  Rig rig(options);
  const TestClient& player = rig.join(bad_link);
  EXPECT_EQ(player.client->collision_world()->geometry(), rig.match.arena()->world.geometry());
  EXPECT_EQ(player.client->settings().movement.friction, 4.123457F);
  EXPECT_EQ(player.client->level().name, "farm");
  EXPECT_EQ(player.client->level().coops.size(), 2);
  EXPECT_EQ(player.client->server_name(), "Home Farm");
}

TEST(Sessions, OnACleanLinkNoStepOfJoiningNeedsAResend) {
  Rig rig;
  const TestClient& player = rig.add();
  EXPECT_TRUE(rig.run_until([&] { return player.client->playing(); }, 0.2));
}

TEST(Sessions, AnotherVersionIsToldThatItIsOutdated) {
  Rig rig;
  TestClient& protocol =
      rig.add({}, {.hello = {protocol::protocol_version + 1, simulation_version}});
  TestClient& simulation =
      rig.add({}, {.hello = {protocol::protocol_version, simulation_version + 1}});
  EXPECT_EQ(ending_of(rig, protocol), Reason::outdated);
  EXPECT_EQ(ending_of(rig, simulation), Reason::outdated);
  EXPECT_NE(simulation.client->ended()->text.find("simulation"), std::string::npos);
}

TEST(Sessions, AFullServerSaysSoUntilSomeoneLeaves) {
  RigOptions options;
  options.net.max_players = 2;
  Rig rig(options);
  TestClient& first = rig.join();
  rig.join();
  EXPECT_EQ(ending_of(rig, rig.add(bad_link)), Reason::full);
  first.client->leave();
  rig.run(0.1);
  EXPECT_EQ(rig.match.players().size(), 1);
  EXPECT_EQ(rig.join().client->slot(), 0);
}

TEST(Sessions, SilenceTimesOutOnBothSides) {
  Rig rig;
  TestClient& player = rig.join();
  player.relay->set_conditions(blackout);
  rig.run(9.5);
  EXPECT_EQ(rig.match.players().size(), 1);
  EXPECT_FALSE(player.ending());
  rig.run(1);
  EXPECT_TRUE(rig.match.players().empty());
  EXPECT_EQ(player.ending(), Reason::timed_out);
  EXPECT_TRUE(rig.server.idle());
}

TEST(Sessions, ASecondLoginReplacesTheFirstEvenOnAFullServer) {
  RigOptions options;
  options.net.max_players = 1;
  Rig rig(options);
  const client::ClientOptions same;
  TestClient& first = rig.join({}, same);
  rig.join({}, same);
  EXPECT_EQ(first.ending(), Reason::replaced);
  EXPECT_EQ(rig.match.players().size(), 1);
}

TEST(Sessions, APlayerWhoComesBackFromAnotherAddressResumesForThirtySeconds) {
  for (const Seconds away : {1.0, 29.0, 31.0}) {
    Rig rig;
    const client::ClientOptions same = on_team(Team::red);
    TestClient& first = rig.join({}, same);
    TestClient& victim = rig.join({}, on_team(Team::blue));
    rig.match.place(first.client->slot(), {-1900, 400, 1}, {}, 40);
    rig.match.place(victim.client->slot(), {-1800, 400, 1}, {}, 1);
    first.drive = [](const client::Client&) { return Input{.buttons = bit_of(Button::fire)}; };
    ASSERT_TRUE(rig.run_until([&] { return rig.player(first).standing.score == 1; }));
    first.client->leave();
    rig.run(away);

    const TestClient& second = rig.join({}, same);
    EXPECT_EQ(rig.player(second).standing.score, away < 30 ? 1 : 0) << away;
    EXPECT_EQ(rig.player(second).health, away < 30 ? 40 : 100) << away;
    EXPECT_EQ(rig.match.team_score(Team::red), 1) << away;
  }
}

TEST(Sessions, APinnedKeyIsCheckedBeforeTheServerLearnsAnything) {
  Rig rig;
  client::ClientOptions options;
  options.connection.server_key = rig.key.public_key;
  rig.join({}, options);
  rig.connection_events.clear();
  options.connection.server_key = crypto::KeyPair::generate().public_key;
  EXPECT_EQ(ending_of(rig, rig.add({}, options)), Reason::wrong_server_key);
  rig.run(1);
  ASSERT_EQ(rig.connection_events.size(), 1);
  EXPECT_EQ(rig.connection_events[0].kind, net::ConnectionEvent::Kind::failed);
}

TEST(Sessions, EverybodyStaysConnectedThroughAMapChange) {
  Rig rig;
  rig.join().drive = masher(1, movement_buttons);
  rig.join(bad_link).drive = masher(2, movement_buttons);
  for (const std::string& map : {project_file("tests/scenarios/yard.map"), std::string("farm")}) {
    rig.change_map(map);
    rig.run(3);
    for (const TestClient& player : rig.players) {
      ASSERT_TRUE(player.client->playing());
      EXPECT_EQ(player.client->collision_world()->geometry(), rig.match.arena()->world.geometry());
      EXPECT_EQ(player.prediction().mispredictions, 0);
    }
  }
  EXPECT_EQ(rig.players[1].prediction().corrections_by_cause[index_of(Intervention::map_change)],
            2);
}

TEST(Sessions, ChatReachesItsAudienceOnceAsOneLine) {
  Rig rig;
  TestClient& speaker = rig.join({}, on_team(Team::red));
  const TestClient& teammate = rig.join(bad_link, on_team(Team::red));
  const TestClient& enemy = rig.join({}, on_team(Team::blue));
  speaker.client->connection().send(protocol::Chat{"to\nall \xFF"});
  speaker.client->say("to us", true);
  rig.run(3);
  EXPECT_EQ(enemy.count(EventType::chat), 1);
  EXPECT_EQ(enemy.events.back().text, "to all \xEF\xBF\xBD");
  EXPECT_EQ(enemy.count(EventType::team_chat), 0);
  EXPECT_EQ(teammate.count(EventType::chat), 1);
  EXPECT_EQ(teammate.count(EventType::team_chat), 1);
}

TEST(Sessions, EventsKeepTheirOrderAndCarryTheirTickToThoseWhoReadIt) {
  Rig rig;
  TestClient& shooter = rig.join({}, on_team(Team::red));
  client::ClientOptions first_release = on_team(Team::blue);
  first_release.hello.capabilities = {};
  TestClient& victim = rig.join({}, first_release);
  rig.match.place(shooter.client->slot(), {-1900, 400, 1}, {}, 100);
  rig.match.place(victim.client->slot(), {-1800, 400, 1}, {}, 1);
  rig.run(1);
  for (TestClient& player : rig.players) player.events.clear();
  Tick killed_at = 0;
  rig.each_tick = [&] {
    if (killed_at == 0 && !rig.player(victim).is_alive()) killed_at = rig.match.tick();
  };
  shooter.drive = [](const client::Client&) { return Input{.buttons = bit_of(Button::fire)}; };
  rig.run(1);
  for (const TestClient& player : rig.players) {
    ASSERT_EQ(player.events.size(), 2);
    EXPECT_EQ(player.events[0].type, EventType::damaged);
    EXPECT_EQ(player.events[1].type, EventType::killed);
    for (const Event& event : player.events)
      EXPECT_EQ(event.tick, &player == &shooter ? killed_at : 0);
  }
}

TEST(Sessions, ATeamOrAClassThatTheServerLacksIsLeftToItsChoice) {
  Rig rig;
  client::ClientOptions newer = on_team(static_cast<Team>(7));
  newer.hello.player_class = static_cast<PlayerClass>(8);
  const TestClient& player = rig.join({}, newer);
  player.client->choose(static_cast<Team>(7), PlayerClass::medic);
  rig.run(1);
  EXPECT_EQ(rig.player(player).team(), Team::red);
  EXPECT_EQ(player.client->state().player_class, PlayerClass::soldier);
}

TEST(Sessions, OneWhoChatsTooFastIsToldSo) {
  Rig rig;
  const TestClient& speaker = rig.join();
  for (int i = 0; i < 5; ++i) speaker.client->say("hello");
  rig.run(1);
  EXPECT_EQ(speaker.count(EventType::chat), 5);
  EXPECT_EQ(speaker.events.back().text, "Not sent: you are chatting too fast.");
}

TEST(Sessions, AMutedPlayerIsToldSoAndNobodyHears) {
  Rig rig;
  TestClient& speaker = rig.join();
  const TestClient& other = rig.join();
  rig.server.set_muted(speaker.client->slot(), true);
  speaker.client->say("hello");
  rig.run(1);
  EXPECT_EQ(other.count(EventType::chat), 0);
  EXPECT_EQ(speaker.events.back().text, "Not sent: you are muted.");
}

TEST(Sessions, TheScoreboardFollowsTheMatchForEarlyAndLateComers) {
  Rig rig;
  // More than one message holds.
  for (Slot slot = 100; slot < 250; ++slot) rig.match.join(slot, {"extra"});
  TestClient& early = rig.join(bad_link);
  rig.match.leave(100);
  early.client->choose(Team::spectator, PlayerClass::medic);
  const TestClient& late = rig.join();
  rig.run(3);
  for (const TestClient* viewer : {&std::as_const(early), &late}) {
    const client::Scoreboard& board = viewer->client->scoreboard();
    EXPECT_EQ(board.status.phase, Phase::play);
    ASSERT_EQ(board.standings.size(), rig.match.players().size());
    for (const game::Player& player : rig.match.players())
      EXPECT_EQ(board.standings.at(player.slot()), player.standing);
  }
  EXPECT_EQ(early.client->state().life, Life::spectating);
}

}  // namespace
}  // namespace tallyho::test
