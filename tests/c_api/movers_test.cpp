// Movers, and those who ride them, as a game is shown them by the real server.
#include <gtest/gtest.h>

#include "tests/c_api/local_match.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::c_api {
namespace {

using level::box_text;
using level::entity_text;

/// It rests with its top at z = 16, and rises by 400.
const std::string lift_text = entity_text("func_plat", "'height' '400' 'speed' '200'",
                                          box_text({{-128, -128, 400}, {128, 128, 416}}));

tallyho_mover first_mover(const Game& game) { return game.list(tallyho_get_movers).at(0); }

float height_over_lift(const Game& game, tallyho_vec3 position) {
  return position.z - first_mover(game).max.z;
}

struct Ride {
  int frame_rate = 0;
  client::LinkConditions link;
};

class Riding : public testing::TestWithParam<Ride> {};

TEST_P(Riding, ThePlayerKeepsStillUponALiftThatRisesEvenly) {
  LocalMatch match({}, "", lift_text);
  match.frame_rate = GetParam().frame_rate;
  LinkedGame& rider = match.join({}, GetParam().link);
  const Game& game = rider.game;
  match.place(rider, {0, -200, 0});
  rider.game.input = {.size = sizeof(tallyho_input), .forward = 1, .yaw = 90};
  ASSERT_TRUE(match.run_until([&] { return game.player().mover == 0; }));
  match.run(0.2);
  rider.game.input.forward = 0;
  match.run(0.3);

  const std::uint64_t corrections = game.stats().corrections;
  int frames = 0;
  float last = first_mover(game).max.z;
  rider.each_frame = [&] {
    const tallyho_player player = game.player();
    const tallyho_mover lift = first_mover(game);
    EXPECT_NEAR(height_over_lift(game, player.position), 0, 0.2);
    EXPECT_NEAR(player.eye.z - player.position.z, 50, 0.1);
    EXPECT_NEAR(lift.velocity.z, 200, 2);
    if (frames++ > 0) {
      EXPECT_NEAR((lift.max.z - last) * static_cast<float>(match.frame_rate), 200, 30);
    }
    last = lift.max.z;
  };
  match.run(1);
  EXPECT_GE(frames, match.frame_rate);
  EXPECT_EQ(game.stats().mispredictions, 0U);
  EXPECT_EQ(game.stats().corrections, corrections);
}

INSTANTIATE_TEST_SUITE_P(FrameRates, Riding,
                         testing::Values(Ride{30, {}}, Ride{240, {}}, Ride{60, test::bad_link},
                                         Ride{160, test::bad_link}));

TEST(ShownMovers, AnotherRiderIsShownUponTheLiftWhichNeverJumps) {
  LocalMatch match({}, "", lift_text);
  match.frame_rate = 120;
  LinkedGame& watcher = match.join({}, {.latency_ms = 150});
  LinkedGame& rider = match.join({}, {.latency_ms = 150});
  const Game& game = watcher.game;
  match.place(watcher, {0, -250, 0});
  float last = first_mover(game).max.z;
  float longest_step = 0;
  int rising_frames = 0;
  watcher.each_frame = [&] {
    const float top = first_mover(game).max.z;
    longest_step = std::max(longest_step, std::abs(top - std::exchange(last, top)));
    if (top < 150 || top > 350) return;
    ++rising_frames;
    EXPECT_NEAR(height_over_lift(game, game.entity(rider.slot())->position), 0, 4);
  };
  match.place(rider, {0, 0, 16});
  match.run(1);
  EXPECT_GT(rising_frames, 100);
  // The news of its start comes some 30 units late.
  EXPECT_LT(longest_step, 8);
}

TEST(ShownMovers, ADoorHasItsOwnTrianglesAndStopsATraceUntilItOpens) {
  LocalMatch match({}, "",
                   entity_text("func_door", "'angle' '-1' 'speed' '400'",
                               box_text({{-64, 0, 0}, {64, 8, 128}}, "oak 0 0 0 1 1")));
  LinkedGame& linked = match.join();
  const Game& game = linked.game;
  EXPECT_EQ(first_mover(game).kind, TALLYHO_MOVER_DOOR);
  EXPECT_EQ(game.list(tallyho_get_triangles).size(), 12U);
  auto triangle = sized<tallyho_triangle>();
  std::uint32_t count = 0;
  EXPECT_EQ(tallyho_get_mover_triangles(game.client, 1, &triangle, 1, &count), TALLYHO_NONE);
  ASSERT_EQ(tallyho_get_mover_triangles(game.client, 0, &triangle, 1, &count), TALLYHO_OK);
  EXPECT_EQ(count, 12U);
  EXPECT_STREQ(game.list(tallyho_get_surfaces).at(triangle.surface).name, "oak");

  const tallyho_trace shut = game.trace({0, -50, 50}, {0, 50, 50});
  EXPECT_EQ(std::pair(shut.mover, shut.surface), std::pair(0U, triangle.surface));
  match.place(linked, {0, -40, 0});
  EXPECT_GT(first_mover(game).offset.z, 100);
  EXPECT_EQ(game.trace({0, -50, 50}, {0, 50, 50}).fraction, 1);
}

TEST(Liquids, ASwimmerIsToldTheMediumAndThatLavaPutThemDown) {
  LocalMatch match({}, box_text({{0, 0, 0}, {200, 200, 200}}, "*water1 0 0 0 1 1") +
                           box_text({{500, 0, 0}, {700, 200, 200}}, "*lava1 0 0 0 1 1"));
  LinkedGame& linked = match.join();
  const Game& game = linked.game;
  EXPECT_EQ(game.player().medium, TALLYHO_MEDIUM_AIR);
  match.place(linked, {100, 100, 0});
  EXPECT_EQ(game.player().medium, TALLYHO_MEDIUM_WATER);
  match.place(linked, {600, 100, 0});
  ASSERT_TRUE(match.run_until([&] { return !game.events_of(TALLYHO_EVENT_KILLED).empty(); }));
  EXPECT_EQ(game.events_of(TALLYHO_EVENT_KILLED)[0].value, TALLYHO_HAZARD_LAVA);
}

}  // namespace
}  // namespace tallyho::c_api
