#include <map>
#include <thread>

#include <gtest/gtest.h>

#include "tests/net/rig.hpp"
#include "tests/support/obstacles.hpp"

namespace tallyho::test {
namespace {

struct Course {
  RigOptions options;
  std::vector<Obstacle> obstacles;

  explicit Course(int tick_rate = 64) {
    level::Level& level = options.level.emplace();
    obstacles = add_obstacle_course(level.geometry);
    level.bounds = bounds_of(level.geometry.solids);
    level.spawns = {{{.position = {0, -240, 1}}}};
    options.match.sim.tick_rate = tick_rate;
  }

  Vec3 start_of(std::string_view name) const {
    return std::ranges::find(obstacles, name, &Obstacle::name)->start;
  }
};

/// Puts the player there, and waits until the client knows. They stand still meanwhile.
void send_to(Rig& rig, TestClient& player, Vec3 position) {
  player.drive = [](const client::Client&) { return Input{}; };
  rig.run(0.4);
  rig.match.place(player.client->slot(), position, {}, 100);
  rig.run(0.5);
}

/// Keeps near a spot, with jumps and pauses.
std::function<Input(const client::Client&)> loiterer(Vec3 spot, std::uint64_t seed) {
  return [=, mash = masher(seed, bit_of(Button::jump)),
          ticks = 0](const client::Client& client) mutable {
    Input input = mash(client);
    const Vec3 way = horizontal(spot - client.world().predictor().state().position);
    if (length(way) > 90 || ticks < 64) input = {.forward = full_axis, .yaw = yaw_of(way)};
    ++ticks;
    return ticks / 48 % 2 == 1 && ticks > 128 ? input.released() : input;
  };
}

TEST(Obstacles, ALonePlayerOnABadLinkIsNeverCorrected) {
  for (const int tick_rate : {20, 64, 125}) {
    const Course course(tick_rate);
    Rig rig(course.options);
    TestClient& player = rig.join(bad_link);
    std::map<MoverId, int> ticks_on;
    std::map<Medium, int> ticks_in;
    rig.each_tick = [&] {
      ++ticks_on[rig.player(player).state.ground_mover];
      ++ticks_in[rig.player(player).state.medium];
    };
    for (const auto& [name, start, goal] : course.obstacles) {
      send_to(rig, player, start);
      const std::uint64_t corrections = player.prediction().corrections();
      player.drive = loiterer(goal, tick_rate);
      rig.run(6);
      EXPECT_EQ(player.prediction().mispredictions, 0) << name << " at " << tick_rate;
      EXPECT_EQ(player.prediction().corrections(), corrections) << name << " at " << tick_rate;
    }
    for (MoverId platform = 0; platform < 3; ++platform)
      EXPECT_GT(ticks_on[platform], tick_rate / 4);
    for (const Medium medium : {Medium::water, Medium::ladder})
      EXPECT_GT(ticks_in[medium], tick_rate / 2);
    for (const ActuatorState& state : rig.match.movers().states()) EXPECT_TRUE(state.active);
  }
}

TEST(Obstacles, ALiftThatAnotherPlayerStartsIsACorrectionWithItsOwnCause) {
  const Course course;
  Rig rig(course.options);
  TestClient& rider = rig.join(bad_link);
  const TestClient& starter = rig.join();
  // On the lift, but clear of its trigger.
  send_to(rig, rider, course.start_of("lift") + Vec3{0, 60, 0});
  rig.match.place(starter.client->slot(), course.start_of("lift"), {}, 100);
  rig.run(2);
  EXPECT_GT(rig.player(rider).state.position.z, lift_rise);
  EXPECT_EQ(rider.corrections_for(Intervention::mover), 1);
  EXPECT_EQ(rider.prediction().mispredictions, 0);
}

TEST(Obstacles, ACrowdOnBadLinksNeverMispredictsOrEndsInASolid) {
  const Course course;
  Rig rig(course.options);
  for (int i = 0; i < 4; ++i) rig.join(bad_link, on_team(Team::red));
  for (const char* name : {"lift", "door", "train", "bobbing", "crusher"}) {
    std::uint64_t seed = 0;
    for (TestClient& player : rig.players) {
      rig.match.place(player.client->slot(), course.start_of(name), {}, 100);
      player.drive = loiterer(course.start_of(name) + Vec3{40, 0, 0}, ++seed);
    }
    rig.run(8);
    for (const TestClient& player : rig.players) {
      EXPECT_EQ(player.prediction().mispredictions, 0) << name;
      const PlayerState& state = rig.player(player).state;
      EXPECT_FALSE(rig.match.arena()->world.is_solid(hull_of(state, rig.match.settings().sim),
                                                     state.position));
    }
  }
}

TEST(Obstacles, ALatecomerAndAClientAfterAnOutageHaveTheMoversWhereTheyAre) {
  const Course course;
  Rig rig(course.options);
  send_to(rig, rig.join(), course.start_of("lift"));
  rig.run(1.3);
  TestClient& late = rig.join(bad_link);
  late.relay->set_conditions(blackout);
  rig.match.place(0, course.start_of("door") + Vec3{100, 0, 0}, {}, 100);
  rig.run(1.5);
  late.relay->set_conditions(bad_link);
  rig.run(1);
  const Tick now = rig.match.level_tick();
  for (MoverId id = 0; id < static_cast<MoverId>(rig.match.world().movers().size()); ++id) {
    EXPECT_EQ(late.client->world().predictor().movers().offset_at(id, now),
              rig.match.movers().offset_at(id, now));
  }
  EXPECT_EQ(late.prediction().mispredictions, 0);
}

TEST(Obstacles, AClientThatLacksThemIsCorrectedAndNeverBlamed) {
  const Course course;
  Rig rig(course.options);
  client::ClientOptions options;
  options.hello.capabilities = {1U << index_of(protocol::Capability::open_enums)};
  TestClient& older = rig.add(bad_link, options);
  // Its level is packed by a thread, in real time.
  rig.each_tick = [] { std::this_thread::sleep_for(std::chrono::milliseconds(2)); };
  ASSERT_TRUE(rig.run_until([&] { return older.client->playing(); }, 30));
  float highest = 0;
  rig.each_tick = [&] { highest = std::max(highest, rig.player(older).state.position.z); };
  send_to(rig, older, course.start_of("lift"));
  rig.run(1);
  EXPECT_GT(highest, lift_rise);
  for (const auto& [name, start, goal] : course.obstacles) {
    send_to(rig, older, start);
    older.drive = loiterer(goal, 1);
    rig.run(3);
    EXPECT_EQ(older.prediction().mispredictions, 0) << name;
  }
  EXPECT_GT(older.corrections_for(Intervention::older_simulation), 50);

  send_to(rig, older, {0, -240, 1});
  const std::uint64_t corrections = older.prediction().corrections();
  older.drive = [](const client::Client&) { return Input{.buttons = bit_of(Button::jump)}; };
  rig.run(2);
  EXPECT_EQ(older.prediction().corrections(), corrections) << "on plain ground it is exact";
}

}  // namespace
}  // namespace tallyho::test
