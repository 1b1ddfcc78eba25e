#include <gtest/gtest.h>

#include "tests/net/rig.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

Input run_east(const client::Client& /*client*/) { return {.forward = full_axis}; }

float server_speed(const Rig& rig, const TestClient& player) {
  return length(horizontal(rig.player(player).state.velocity));
}

TEST(Prediction, IsExactAtEveryTickRateOnACleanLinkAndABadOne) {
  for (const int tick_rate : {20, 64, 125, 128}) {
    RigOptions options;
    options.match.sim.tick_rate = tick_rate;
    Rig rig(options);
    rig.join({}, on_team(Team::red)).drive = masher(1, movement_buttons | bit_of(Button::fire));
    rig.join(bad_link, on_team(Team::red)).drive =
        masher(2, movement_buttons | bit_of(Button::fire));
    rig.run(15);
    for (const TestClient& player : rig.players) {
      EXPECT_EQ(player.prediction().mispredictions, 0) << tick_rate;
      EXPECT_EQ(player.prediction().corrections(), 0) << tick_rate;
      EXPECT_GT(player.prediction().ticks_compared, 15 * tick_rate / 2) << tick_rate;
    }
  }
}

TEST(Prediction, IsExactOnRealLevels) {
  for (const char* name : {"librequake_lqdm2.map", "quake_dm2.map", "openarena_kaos.map"}) {
    OUTSIDE_FILE_OR_SKIP(path, std::string("maps/") + name);
    Rig rig({.map = path});
    TestClient& player = rig.join(bad_link);
    player.drive = masher(3, 0xFFFF);
    rig.run(30);
    EXPECT_EQ(player.prediction().mispredictions, 0) << name;
    EXPECT_EQ(player.corrections_for(Intervention::missing_input), 0) << name;
    EXPECT_GT(player.prediction().ticks_compared, 1200) << name;
  }
}

TEST(Prediction, AVaultIsPredictedOnABadLink) {
  Rig rig;
  TestClient& player = rig.join(bad_link, on_team(Team::red));
  player.drive = [tick = 0](const client::Client&) mutable {
    return Input{.forward = full_axis,
                 .buttons = ++tick == 130 ? bit_of(Button::jump) : Buttons{0}};
  };
  EXPECT_TRUE(rig.run_until(
      [&] { return rig.player(player).state.timers(Ability::vault).running_ticks > 0; }));
  rig.run(2);
  EXPECT_EQ(player.prediction().mispredictions + player.prediction().corrections(), 0);
}

TEST(Prediction, AFightBringsCorrectionsButNoMispredictions) {
  Rig rig;
  for (int i = 0; i < 6; ++i) {
    client::ClientOptions options;
    options.hello.player_class = i < 4 ? PlayerClass::soldier : PlayerClass::medic;
    rig.join(bad_link, options).drive = masher(i, 0xFFFF);
  }
  client::PredictionStats total;
  for (int round = 0; round < 10; ++round) {
    for (const TestClient& player : rig.players)
      rig.match.place(player.client->slot(), {-1400, 700, 1}, {}, 20);
    rig.run(3);
  }
  for (const TestClient& player : rig.players) total += player.prediction();
  EXPECT_EQ(total.mispredictions, 0);
  EXPECT_GT(total.corrections_by_cause[index_of(Intervention::death)], 0);
  EXPECT_GT(total.corrections_by_cause[index_of(Intervention::respawn)], 0);
}

TEST(Prediction, OneWrongSettingIsCaughtOnTheFirstTickThatItMatters) {
  Rig rig;
  TestClient& player = rig.add({}, {.overrides = {"movement.speed=321"}});
  player.drive = [tick = 0](const client::Client&) mutable {
    return ++tick < 10 ? Input{} : Input{.forward = full_axis};
  };
  rig.run(2);
  ASSERT_TRUE(player.prediction().first_mismatch);
  EXPECT_EQ(player.prediction().first_mismatch->tick, 10);
  EXPECT_TRUE(player.prediction().first_mismatch->field.ends_with(".x"));
  EXPECT_GT(player.prediction().max_error, 0);
}

TEST(Prediction, AgreesAgainWithinASecondOfAnOutage) {
  const std::vector<std::pair<const char*, std::function<void(Rig&, TestClient&, bool)>>> outages{
      {"the network", [](Rig&, TestClient& player,
                         bool out) { player.relay->set_conditions(out ? blackout : bad_link); }},
      {"the client", [](Rig&, TestClient& player, bool out) { player.frozen = out; }},
      {"the server", [](Rig& rig, TestClient&, bool out) { rig.server_frozen = out; }}};
  for (const auto& [what, set_out] : outages) {
    Rig rig;
    TestClient& player = rig.join(bad_link);
    player.drive = masher(4, movement_buttons);
    rig.run(2);
    set_out(rig, player, true);
    rig.run(2);
    set_out(rig, player, false);
    rig.run(1);

    const client::PredictionStats before = player.prediction();
    rig.run(4);
    EXPECT_GT(player.prediction().ticks_compared - before.ticks_compared, 170) << what;
    EXPECT_EQ(player.prediction().corrections(), before.corrections()) << what;
    EXPECT_EQ(player.prediction().mispredictions, 0) << what;
    EXPECT_LT(player.client->world().predictor().pending(), 20)
        << what << ": the delay did not come back down";
  }
}

TEST(Prediction, AShortHitchIsCaughtUpWithNoCorrection) {
  Rig rig;
  TestClient& player = rig.join();
  player.drive = masher(5, movement_buttons);
  for (int hitch = 0; hitch < 5; ++hitch) {
    rig.run(1);
    player.frozen = true;
    rig.run(0.2);
    player.frozen = false;
  }
  rig.run(1);
  EXPECT_EQ(player.prediction().mispredictions + player.prediction().corrections(), 0);
}

TEST(Prediction, ASilentPlayerDoesNotHangInTheAir) {
  Rig rig;
  TestClient& player = rig.join();
  rig.run(0.5);
  rig.match.place(player.client->slot(), {-1400, 700, 200}, {}, 100);
  player.frozen = true;
  rig.run(1.2);
  EXPECT_TRUE(rig.player(player).state.on_ground);
  EXPECT_GT(rig.server.stats().missing_inputs, 0);
}

TEST(Prediction, TwiceTheInputGainsNoDistance) {
  Rig rig;
  TestClient& honest = rig.join({}, on_team(Team::red));
  TestClient& cheat = rig.join({}, on_team(Team::red));
  rig.run(1);
  for (TestClient& player : rig.players) {
    rig.match.place(player.client->slot(), {-2000, 700, 1}, {}, 100);
    player.drive = run_east;
  }
  cheat.frozen = true;
  rig.each_tick = [&] {
    cheat.client->receive(rig.now);
    for (int i = 0; i < 2; ++i) cheat.client->advance(run_east(*cheat.client));
    cheat.client->send();
  };
  rig.run(2.5);
  EXPECT_GT(cheat.client->world().predictor().pending(), 150) << "it did send twice as much";
  EXPECT_GT(rig.player(honest).state.position.x, -1300);
  EXPECT_NEAR(rig.player(cheat).state.position.x, rig.player(honest).state.position.x, 5);
}

TEST(Prediction, TheClockSteersToASmallLeadWhenItRunsFastOrSlow) {
  for (const double speed : {0.98, 1.02}) {
    Rig rig;
    TestClient& player = rig.join({.latency_ms = 100});
    player.frozen = true;
    Seconds own_time = rig.now;
    rig.each_tick = [&] {
      player.client->receive(own_time += speed / 64);
      while (player.client->wants_input()) player.client->advance({});
      player.client->send();
    };
    rig.run(30);
    EXPECT_EQ(rig.server.stats().missing_inputs, 0) << speed;
    EXPECT_LT(player.client->world().predictor().pending(), 14) << speed;
  }
}

TEST(Prediction, AtSpeed660AServerCapsAt825AndAt1188WhenLaunched) {
  RigOptions options;
  options.match.sim.movement.speed = 660;
  Rig rig(options);
  TestClient& player = rig.join();
  rig.match.place(player.client->slot(), {-1900, 700, 500}, {2000, 0, 0}, 100);
  rig.run(0.1);
  EXPECT_NEAR(server_speed(rig, player), 825, 0.01);

  // Nothing but a blast or a pad launches a player, so this is one without its damage.
  PlayerState& state = const_cast<PlayerState&>(rig.player(player).state);
  knock_back(state, {2000, 0, 400}, rig.match.settings().sim);
  rig.run(0.1);
  EXPECT_GT(server_speed(rig, player), 2000);
  rig.run(0.2);
  EXPECT_NEAR(server_speed(rig, player), 1188, 0.01);
  EXPECT_NEAR(length(horizontal(player.client->state().velocity)), 1188, 0.01);
}

TEST(Prediction, AMatchPlaysTheSameAcrossEveryWrapOfAClock) {
  const auto path_from = [](Tick start) {
    Rig rig({.first_tick = start - 200, .first_second = static_cast<Seconds>(start) / 1000 - 3});
    TestClient& player = rig.add();
    player.drive = masher(6, movement_buttons);
    EXPECT_TRUE(rig.run_until([&] { return player.client->playing(); }));
    std::vector<Vec3> path;
    rig.run_until([&] {
      for (const auto& [tick, seen] : player.client->comparisons()) {
        if (seen.input == path.size() + 1) path.push_back(seen.actual.position);
      }
      return path.size() == 400;
    });
    EXPECT_EQ(path.size(), 400);
    EXPECT_EQ(player.prediction().mispredictions + player.prediction().corrections(), 0) << start;
    EXPECT_NEAR(player.client->world().view_time(),
                static_cast<double>(player.client->world().tick()), 5)
        << start;
    return path;
  };
  const std::vector<Vec3> usual = path_from(10000);
  for (const int bits : {16, 31, 32}) EXPECT_EQ(path_from(Tick{1} << bits), usual) << bits;
}

/// Red aims at where blue, who strafes, appears. Returns the shots that were fired and that hit.
std::pair<int, int> duel(RigOptions options, client::LinkConditions link) {
  options.match.sim.weapons[Weapon::rifle].damage = 1;
  const Buttons trigger = bit_of(options.match.sim.abilities[Ability::rifle].button);
  Rig rig(options);
  TestClient& red = rig.join(link, on_team(Team::red));
  TestClient& blue = rig.join({}, on_team(Team::blue));
  rig.match.place(red.client->slot(), {-1900, 400, 1}, {}, 100);
  rig.match.place(blue.client->slot(), {-1300, 400, 1}, {}, 100);
  blue.drive = [tick = 0](const client::Client&) mutable {
    return Input{.right = static_cast<std::int8_t>(++tick / 100 % 2 == 0 ? -full_axis : full_axis)};
  };
  rig.run(3);
  red.drive = [&](const client::Client& me) {
    const Entity target = me.world().tracks().find(blue.client->slot())->at(me.world().view_time());
    const Vec3 aim = target.pose.position + up * 30 - eye_of(me.state(), me.settings());
    return Input{.yaw = yaw_of(aim), .pitch = pitch_of(aim), .buttons = trigger};
  };
  std::pair<int, int> score;
  rig.each_tick = [&] {
    for (const Event& event : rig.match.events()) {
      score.first +=
          event.type == EventType::ability && event.value == static_cast<int>(Ability::rifle);
      score.second += event.type == EventType::damaged;
    }
  };
  rig.run(6);
  return score;
}

TEST(LagCompensation, AShotAtWhereATargetAppearsHitsIt) {
  for (const client::LinkConditions link :
       {client::LinkConditions{}, client::LinkConditions{.latency_ms = 150}}) {
    const auto [shots, hits] = duel({}, link);
    EXPECT_GT(shots, 40);
    EXPECT_EQ(hits, shots) << link.latency_ms;
  }
  const auto [shots, hits] = duel({}, bad_link);
  EXPECT_GT(hits, shots * 9 / 10);
}

TEST(LagCompensation, FollowsTheRifleToAnotherButton) {
  RigOptions options;
  options.match.sim.abilities[Ability::rifle].button = Button::revive;
  const auto [shots, hits] = duel(options, {.latency_ms = 150});
  EXPECT_GT(shots, 40);
  EXPECT_EQ(hits, shots);
}

TEST(LagCompensation, WithoutItThoseShotsMiss) {
  RigOptions options;
  options.match.combat.max_rewind_ms = 0;
  const auto [shots, hits] = duel(options, {.latency_ms = 150});
  EXPECT_LT(hits, shots / 4);
}

TEST(LagCompensation, AForgedOldViewIsBelievedOnlyAsFarAsTheLinkExplains) {
  Rig rig;
  TestClient& player = rig.join();
  rig.run(3);
  player.frozen = true;
  protocol::InputPacket packet;
  player.client->world().fill(packet, 0);
  packet.first = player.client->world().predictor().newest() + 1;
  packet.inputs.assign(
      8, {{.buttons = bit_of(Button::fire)}, static_cast<std::uint16_t>(rig.match.tick() - 100)});
  Bytes bytes;
  protocol::encode_packed_inputs(packet, bytes);
  player.client->connection().send(protocol::Channel::state, bytes);
  player.client->connection().flush();
  player.relay->pump(rig.now);

  int longest = 0;
  for (int tick = 0; tick < 8; ++tick) {
    rig.server.receive(rig.now);
    for (const game::UserCommand& command : rig.server.pick_inputs())
      longest = std::max(longest, command.rewind);
  }
  const protocol::RoundTrip trip = rig.server.session(0)->round_trip;
  const int round_trip = to_ticks(trip.mean_ms + 2 * trip.variance_ms, 64);
  EXPECT_GT(longest, 0);
  EXPECT_LE(longest, (round_trip + 7) * game::rewind_steps_per_tick);
}

}  // namespace
}  // namespace tallyho::test
