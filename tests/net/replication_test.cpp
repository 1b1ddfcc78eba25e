#include <set>

#include <gtest/gtest.h>

#include "tests/game/allocations.hpp"
#include "tests/net/rig.hpp"

namespace tallyho::test {
namespace {

/// How the client's entities differ from the match's; empty when they agree.
std::string disagreement(const Rig& rig, const TestClient& player) {
  const client::ClientWorld& world = player.client->world();
  if (world.tracks().all().size() != rig.match.entities().size())
    return "another number of entities";
  for (const Entity& truth : rig.match.entities()) {
    const client::Track* track = world.tracks().find(truth.id);
    if (track == nullptr || track->status() != truth.status)
      return "status of " + std::to_string(truth.id);
    const float error = distance(track->at(world.view_time()).pose.position, truth.pose.position);
    if (truth.id != player.client->slot() && error > 0.11F)
      return "position of " + std::to_string(truth.id);
  }
  return "";
}

RigOptions with_animals(int foxes, int chickens) {
  RigOptions options;
  options.match.animals.foxes = foxes;
  options.match.animals.chickens = chickens;
  return options;
}

/// What holds whether a client takes packed snapshots or plain ones.
class EitherEncoding : public testing::TestWithParam<bool> {
 protected:
  static client::ClientOptions encoded(const client::ClientOptions& options = {}) {
    return GetParam() ? options : unpacked(options);
  }
};

INSTANTIATE_TEST_SUITE_P(Replication, EitherEncoding, testing::Bool());

TEST_P(EitherEncoding, AfterHeavyLossAClientEndsUpWithExactlyTheServersEntities) {
  Rig rig(with_animals(0, 0));
  TestClient& player = rig.join({}, encoded());
  player.relay->set_conditions(
      {.latency_ms = 150, .jitter_ms = 60, .loss_percent = 40, .burst = 4});
  Random random(1);
  rig.each_tick = [&] {
    const auto slot = static_cast<Slot>(10 + random.below(40));
    if (rig.match.player(slot) == nullptr) return rig.match.join(slot, {"extra"});
    if (random.chance(0.3F)) return rig.match.leave(slot);
    rig.match.place(slot, {random.between(-1900, 1900), 1300, random.between(1, 500)}, {},
                    1 + random.below(100));
  };
  rig.run(10);
  rig.each_tick = [] {};
  rig.run(4);
  EXPECT_GT(rig.match.entities().size(), 20);
  EXPECT_EQ(disagreement(rig, player), "");
}

TEST_P(EitherEncoding, WhatHasNotChangedCostsNothing) {
  const auto bytes_a_second = [](int extras) {
    Rig rig(with_animals(0, 0));
    for (int i = 0; i < extras; ++i) rig.match.join(static_cast<Slot>(10 + i), {"extra"});
    const TestClient& player = rig.join({}, encoded());
    rig.run(2);
    const std::uint64_t before = player.client->connection().traffic().bytes_received;
    rig.run(1);
    return static_cast<double>(player.client->connection().traffic().bytes_received - before);
  };
  EXPECT_NEAR(bytes_a_second(200), bytes_a_second(0), 200);
}

TEST(Replication, InACrowdEachPlainSnapshotIsOneDatagramAndNothingNearIsAQuarterSecondStale) {
  RigOptions options = with_animals(300, 1500);
  options.net.client_bytes_per_second = 100000;
  Rig rig(options);
  TestClient& player = rig.join({}, unpacked());
  rig.match.place(player.client->slot(), {0, 300, 1}, {}, 100);
  rig.run(2);
  std::size_t largest = 0;
  player.relay->set_tap(
      [&](Bytes& datagram, bool) { largest = std::max(largest, datagram.size()); });
  const std::uint64_t snapshots = player.client->stats().snapshots;
  Tick oldest = 0;
  rig.each_tick = [&] {
    const client::ClientWorld& world = player.client->world();
    for (const client::Track& track : world.tracks().all()) {
      const float range =
          distance(track.at(world.view_time()).pose.position, player.client->state().position);
      if (track.id() != player.client->slot() && range < 1400)
        oldest = std::max(oldest, track.age(world.tick()));
    }
  };
  rig.run(2);
  EXPECT_EQ(player.client->world().tracks().all().size(), rig.match.entities().size());
  EXPECT_NEAR(static_cast<double>(player.client->stats().snapshots - snapshots), 128, 1);
  EXPECT_GT(largest, 1100) << "the crowd should fill the datagram";
  EXPECT_LE(largest, protocol::max_datagram_bytes);
  EXPECT_LE(oldest, 16);
}

TEST(Replication, InACrowdEachPackedSnapshotIsOneDatagramAndTheNearAreShownBest) {
  Rig rig(with_animals(300, 1500));
  TestClient& player = rig.join();
  rig.match.place(player.client->slot(), {0, 300, 1}, {}, 100);
  std::size_t largest = 0;
  player.relay->set_tap(
      [&](Bytes& datagram, bool) { largest = std::max(largest, datagram.size()); });
  rig.run(5);
  std::array<std::vector<float>, 2> errors;
  for (int i = 0; i < 20; ++i) {
    rig.run(0.1);
    const client::ClientWorld& world = player.client->world();
    for (const Entity& truth : rig.match.entities()) {
      const Vec3 shown =
          world.tracks().find(truth.id)->at(static_cast<double>(rig.match.tick())).pose.position;
      const bool is_near = distance(truth.pose.position, player.client->state().position) < 1000;
      errors[is_near ? 0 : 1].push_back(distance(shown, truth.pose.position));
    }
  }
  for (std::vector<float>& some : errors) std::ranges::sort(some);
  const auto p99 = [](const std::vector<float>& some) { return some.at(some.size() * 99 / 100); };
  EXPECT_LT(p99(errors[0]), 4);
  EXPECT_LT(p99(errors[0]), p99(errors[1]));
  EXPECT_GT(largest, 1000) << "the crowd should use up a snapshot's share of the rate";
  EXPECT_LE(largest, protocol::max_datagram_bytes);
}

TEST(Replication, ASpectatorSeesExactlyWhereTheFollowedPlayerLooks) {
  Rig rig;
  TestClient& player = rig.join();
  TestClient& spectator = rig.join({}, on_team(Team::spectator));
  player.drive = masher(1, movement_buttons);
  spectator.client->follow(player.client->slot());
  for (int i = 0; i < 10; ++i) {
    rig.run(0.25);
    const client::ClientWorld& world = spectator.client->world();
    ASSERT_EQ(world.tick(), rig.match.tick());
    const Pose shown =
        world.tracks().find(player.client->slot())->at(static_cast<double>(world.tick())).pose;
    EXPECT_EQ(shown.yaw, rig.player(player).state.yaw);
    EXPECT_EQ(shown.pitch, rig.player(player).state.pitch);
  }
}

TEST_P(EitherEncoding, ARunnerIsShownOnItsTruePath) {
  for (const client::LinkConditions link : {client::LinkConditions{}, bad_link}) {
    Rig rig;
    const TestClient& watcher = rig.join(link, encoded(on_team(Team::red)));
    TestClient& runner = rig.join({}, on_team(Team::red));
    // It circles for a second, and rests for a second.
    runner.drive = [tick = 0](const client::Client&) mutable {
      ++tick;
      return tick / 64 % 2 == 0 ? Input{.forward = full_axis, .yaw = wrap_angle(tick * 600L)}
                                : Input{};
    };
    std::map<Tick, Vec3> truth;
    rig.each_tick = [&] { truth[rig.match.tick()] = rig.player(runner).state.position; };
    rig.run(2);
    std::vector<float> errors;
    rig.run_until(
        [&] {
          const double time = watcher.client->world().view_time();
          const auto tick = static_cast<Tick>(time);
          const Vec3 actual = lerp(truth.at(tick), truth.at(tick + 1),
                                   static_cast<float>(time - static_cast<double>(tick)));
          errors.push_back(distance(
              watcher.client->world().tracks().find(runner.client->slot())->at(time).pose.position,
              actual));
          return false;
        },
        10);
    std::ranges::sort(errors);
    EXPECT_LT(errors[errors.size() * 99 / 100], 2) << link.latency_ms;
  }
}

TEST_P(EitherEncoding, ATeleportIsNeverShownAsASlide) {
  Rig rig;
  const TestClient& watcher = rig.join({}, encoded());
  rig.match.join(9, {"extra"});
  rig.match.place(9, {-1900, 1300, 1}, {}, 100);
  rig.run(1);
  rig.match.place(9, {1900, 1300, 1}, {}, 100);
  float x = 0;
  rig.run_until(
      [&] {
        const client::ClientWorld& world = watcher.client->world();
        x = world.tracks().find(9)->at(world.view_time()).pose.position.x;
        return x != -1900;
      },
      0.05);
  EXPECT_EQ(x, 1900);
}

TEST(Replication, ASteadyTickAllocatesNothingOfOurs) {
  // Each animal allocates for its first path, whenever that comes. The match's tests cover them.
  RigOptions options = with_animals(0, 0);
  options.match.match.chat_interval_ms = 0;
  Rig rig(options);
  rig.bake_visibility();
  for (int i = 0; i < 8; ++i) rig.join().drive = masher(i, movement_buttons);
  rig.run(20);
  rig.server_frozen = true;
  const auto allocations_over = [&](int ticks) {
    int allocations = 0;
    for (int tick = 0; tick < ticks; ++tick) {
      rig.run(1.0 / 64);
      rig.commands.emplace_back(game::command::Say{no_entity, "to all"});
      rig.commands.emplace_back(game::command::Say{0, "to us", true});
      allocations += game::allocations_in([&] { rig.run_tick(); });
    }
    return allocations;
  };
  EXPECT_GT(allocations_over(30), 0) << "the lists of events grow to size once";
  EXPECT_EQ(allocations_over(300), 0);
  EXPECT_GT(rig.players.back().count(EventType::chat), 300);
}

TEST(Replication, InACrowdEachHearsOnlySoManyActionsAndStillLearnsEveryPing) {
  constexpr int crowd = 256;
  RigOptions options;
  options.net.max_players = crowd;
  options.net.earshot = 65536;
  Rig rig(options);
  rig.levels = std::make_shared<client::LevelCache>();
  for (int i = 0; i < crowd; ++i) rig.add({.latency_ms = 20}, on_team(Team::red));
  TestClient& listener = rig.players.front();
  ASSERT_TRUE(rig.run_until([&] {
    return std::ranges::all_of(std::span(listener.client->scoreboard().pings_ms).first(crowd),
                               [](int ping_ms) { return ping_ms > 0; });
  }));

  for (TestClient& player : rig.players)
    player.drive = [](const client::Client&) { return Input{.buttons = bit_of(Button::fire)}; };
  rig.run(1);
  constexpr int bulletins = 16;
  EXPECT_GT(listener.count(EventType::shot), 4 * 32);
  EXPECT_LE(listener.count(EventType::shot), bulletins * 32);
}

TEST(Replication, ACrowdIsSentItsBulletinsInTurnsAndEachStillHasItsEventsInOrder) {
  constexpr int crowd = 400;
  RigOptions options = with_animals(0, 0);
  options.net.max_players = crowd;
  Rig rig(options);
  rig.levels = std::make_shared<client::LevelCache>();
  for (int i = 0; i < crowd; ++i) rig.add({}, {.observes = i % 131 == 0});
  ASSERT_TRUE(rig.run_until([&] { return std::ssize(rig.match.players()) == crowd; }));
  rig.run(0.4);

  constexpr int lines = 20;
  for (int line = 0; line < lines; ++line) {
    rig.commands.emplace_back(game::command::Say{no_entity, std::to_string(line)});
    rig.run(1.0 / 64);
  }
  std::set<Tick> last_arrivals;
  for (int i = 0; i < crowd; i += 131) {
    const TestClient& reader = rig.players[i];
    ASSERT_TRUE(rig.run_until([&] { return reader.count(EventType::chat) == lines; }, 0.3));
    last_arrivals.insert(rig.match.tick());
    int line = 0;
    for (const Event& event : reader.events) {
      if (event.type != EventType::chat) continue;
      EXPECT_EQ(event.text, std::to_string(line++));
    }
  }
  EXPECT_GT(last_arrivals.size(), 1);
}

TEST(Replication, TheSnapshotRateNeedNotDivideTheTickRate) {
  RigOptions options;
  options.net.snapshot_rate = 20;
  Rig rig(options);
  TestClient& player = rig.join();
  player.drive = masher(1, movement_buttons);
  const std::uint64_t before = player.client->stats().snapshots;
  rig.run(5);
  EXPECT_NEAR(static_cast<double>(player.client->stats().snapshots - before), 100, 1);
  EXPECT_EQ(player.prediction().mispredictions + player.prediction().corrections(), 0);
}

}  // namespace
}  // namespace tallyho::test
