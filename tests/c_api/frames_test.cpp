// What a game sees from frame to frame, against a server whose every word the test chooses.
#include <gtest/gtest.h>

#include "protocol/codec/server/level_packer.hpp"
#include "tests/c_api/mock_server.hpp"

namespace tallyho::c_api {
namespace {

constexpr Seconds tick = 1.0 / 64;

class Frames : public testing::Test {
 protected:
  void start(const Geometry& level = flat_level()) {
    server.header.own = {.position = {0, 0, 0.125F}, .yaw = from_degrees(45)};
    ASSERT_TRUE(server.start_play(level));
  }

  /// Says that the player was elsewhere before its first input.
  void overrule(Vec3 shift, Intervention cause) {
    server.header.own.position += shift;
    server.header.interventions = {++server.header.interventions.count, cause};
    server.send_snapshot();
  }

  void tap(std::uint32_t button) {
    for (const std::uint32_t buttons : {button, 0U}) {
      game.input.buttons = buttons;
      server.frame(tick / 100);
    }
  }

  std::string ticks_holding(Button button) const {
    std::string pattern;
    for (const Input& input : server.inputs) pattern += input.holds(button) ? '#' : '.';
    return pattern;
  }

  MockServer server;
  Game& game = server.game();
};

TEST_F(Frames, APressShorterThanATickLastsOneTick) {
  start();
  tap(TALLYHO_BUTTON_USE);
  server.frame(3 * tick);
  EXPECT_EQ(ticks_holding(Button::use), ".#..");
}

TEST_F(Frames, TapsInNeighbouringTicksStayApart) {
  start();
  tap(TALLYHO_BUTTON_USE);
  server.frame(tick);
  tap(TALLYHO_BUTTON_USE);
  server.frame(3 * tick);
  EXPECT_EQ(ticks_holding(Button::use), ".#.#.");
}

TEST_F(Frames, MovesEvenlyAtAnyFrameRate) {
  start();
  game.input.forward = 1;
  server.frame(0.5);
  for (const double rate : {10, 50, 64, 144, 1000}) {
    for (int frame = 0; frame < 10; ++frame) {
      const float before = game.player().position.x;
      server.frame(1 / rate);
      EXPECT_NEAR((game.player().position.x - before) * rate, 320, 1) << rate;
    }
  }
  EXPECT_NEAR(game.player().eye.z - game.player().position.z, 50, 0.01);
}

class EyeMotion : public Frames {
 protected:
  /// The most that the eye rises or falls in one frame at 240 Hz.
  float largest_change_over(Seconds time) {
    float largest = 0;
    for (int frame = 0; frame < time * 240; ++frame) {
      const float before = game.player().eye.z;
      server.frame(1.0 / 240);
      largest = std::max(largest, std::abs(game.player().eye.z - before));
    }
    return largest;
  }

  float eye_height() const { return game.player().eye.z - game.player().position.z; }
};

// Followed tick by tick, a step of 16 units would be over 4 in a frame.
TEST_F(EyeMotion, GlidesUpAndDownStairs) {
  Geometry level = flat_level();
  for (const float stair : {1.0F, 2.0F, 3.0F, 4.0F})
    level.solids.push_back({{{64 * stair, -99, 0}, {640 - 64 * stair, 99, 16 * stair}}});
  start(level);
  game.input.forward = 1;
  EXPECT_LT(largest_change_over(1.05), 1.3);
  EXPECT_NEAR(game.player().position.z, 64, 0.2);
  EXPECT_LT(largest_change_over(1.5), 1.3);
  EXPECT_NEAR(game.player().eye.z, 50, 0.2);
}

TEST_F(EyeMotion, GlidesIntoACrouchAndOutOfIt) {
  start();
  game.input.buttons = TALLYHO_BUTTON_CROUCH;
  EXPECT_LT(largest_change_over(0.6), 1);
  EXPECT_NEAR(eye_height(), 36, 0.1);
  game.input.buttons = 0;
  EXPECT_LT(largest_change_over(0.5), 1);
  EXPECT_NEAR(eye_height(), 50, 0.1);
}

TEST_F(EyeMotion, DoesNotLagOnASlope) {
  Geometry level = flat_level();
  level.solids.push_back({{{50, -99, 0}, {850, 99, 600}}, {{{-0.6F, 0, 0.8F}, -30}}});
  start(level);
  game.input.forward = 1;
  largest_change_over(1);
  EXPECT_GT(game.player().position.z, 100);
  EXPECT_NEAR(eye_height(), 50, 0.1);
}

TEST_F(EyeMotion, StaysOutOfALowCeiling) {
  Geometry level = flat_level();
  level.solids.push_back({{{16, -99, 41}, {400, 99, 99}}});
  server.header.own = {.position = {0, 0, 0.125F}};
  ASSERT_TRUE(server.start_play(level, {.settings = {{"movement.crouch_speed_factor", "1"},
                                                     {"movement.acceleration", "100"}}}));
  game.input = {sizeof game.input, TALLYHO_BUTTON_CROUCH, 1};
  while (game.player().position.x < 50) {
    server.frame(1.0 / 240);
    EXPECT_TRUE(game.player().eye.x <= 16 || game.player().eye.z < 38) << game.player().eye.z;
  }
}

TEST_F(Frames, ANewerServersValuesPassThrough) {
  ASSERT_TRUE(server.start_play(flat_level(), {.settings = {{"movement.swim_speed", "160"}},
                                               .rules = {{"combat.rifle_range", "far"}}}));
  const Event event{.type = static_cast<EventType>(200), .weapon = static_cast<Weapon>(9)};
  server.send(protocol::Bulletin{.events = {event},
                                 .actions = {{.type = static_cast<EventType>(201), .value = 7}}});
  server.send(protocol::GameMessage{65535, {1, 2}});
  server.header.own.duck = static_cast<Duck>(40);
  server.header.input = 1;
  server.send_snapshot();
  ASSERT_EQ(server.frame(), TALLYHO_OK);
  EXPECT_EQ(game.events_of(200).at(0).weapon, 9U);
  EXPECT_EQ(game.events_of(201).at(0).value, 7);
  EXPECT_EQ(game.player().duck, 40U);
  EXPECT_EQ(game.messages.at(0).sender, TALLYHO_NO_ENTITY);
  EXPECT_EQ(game.list(tallyho_get_settings).at(0).number, 160);
  EXPECT_STREQ(game.list(tallyho_get_settings).at(1).value, "far");
}

TEST_F(Frames, ACorrectionIsEasedIn) {
  start();
  overrule({40, 0, 0}, Intervention::knockback);
  server.frame();
  EXPECT_NEAR(game.player().position.x, 0, 0.01);
  server.frame(0.05);
  EXPECT_NEAR(game.player().position.x, 20, 0.01);
  server.frame(0.6);
  EXPECT_NEAR(game.player().position.x, 40, 0.02);
  EXPECT_EQ(game.stats().corrections, 1U);
  EXPECT_EQ(game.events_of(TALLYHO_EVENT_SPAWNED).size(), 1U);
}

TEST_F(Frames, AFarCorrectionIsNot) {
  start();
  overrule({400, 0, 0}, Intervention::missing_input);
  server.frame();
  EXPECT_NEAR(game.player().position.x, 400, 0.01);
}

TEST_F(Frames, ASpawnArrivesAtOnceWithItsFacing) {
  start();
  server.header.own.yaw = from_degrees(-90);
  overrule({40, 0, 0}, Intervention::respawn);
  server.frame();
  EXPECT_NEAR(game.player().position.x, 40, 0.01);
  const auto spawns = game.events_of(TALLYHO_EVENT_SPAWNED);
  ASSERT_EQ(spawns.size(), 2U);
  EXPECT_EQ(spawns[0].yaw, 45);
  EXPECT_EQ(spawns[1].yaw, -90);
}

TEST_F(Frames, ATeleportArrivesAtOnceWithItsFacing) {
  Geometry level = flat_level();
  level.teleporters = {{{{{40, -50, 0}, {50, 50, 50}}}, {0, 100, 1}, quarter_turn}};
  start(level);
  game.input.forward = 1;
  for (int frame = 0; frame < 200 && game.events_of(TALLYHO_EVENT_TELEPORTED).empty(); ++frame) {
    EXPECT_EQ(game.player().position.y, 0);
    server.frame(tick / 4);
  }
  EXPECT_EQ(game.player().position.y, 100);
  EXPECT_EQ(game.events_of(TALLYHO_EVENT_TELEPORTED).at(0).yaw, 90);
}

TEST_F(Frames, AJumpFiresOnceHoweverOftenItIsRunAgain) {
  start();
  tap(TALLYHO_BUTTON_JUMP);
  for (int i = 0; i < 10; ++i) {
    overrule({1, 0, 0}, Intervention::knockback);
    server.frame(tick);
  }
  EXPECT_EQ(game.stats().corrections, 10U);
  EXPECT_GT(game.player().position.z, 20);
  const auto fired = game.events_of(TALLYHO_EVENT_ABILITY);
  ASSERT_EQ(fired.size(), 1U);
  EXPECT_EQ(fired[0].value, TALLYHO_ABILITY_JUMP);
}

TEST_F(Frames, OthersAreInterpolatedButNotAcrossGenerations) {
  protocol::Welcome welcome{.interpolation_ms = 50};
  ASSERT_TRUE(server.start_play(flat_level(), welcome));
  const Entity self{.id = 0, .status = {.health = 80}};
  Entity fox{.id = first_fox_id, .status = {.kind = EntityKind::fox}};
  for (int i = 0; i < 8; ++i) {
    fox.pose.position.x += 10;
    server.send_snapshot({self, fox});
    server.frame(tick);
  }
  ASSERT_EQ(game.entities().size(), 1U);
  EXPECT_EQ(game.player().health, 80U);
  EXPECT_NEAR(game.entities()[0].position.x, 80 - 10 * 0.05 / tick, 0.01);
  server.frame(tick / 2);
  EXPECT_NEAR(game.entities()[0].position.x, 85 - 10 * 0.05 / tick, 0.01);

  fox.status.generation = 1;
  fox.pose.position.x = 500;
  server.send_snapshot({fox});
  server.frame();
  EXPECT_EQ(game.entities()[0].generation, 1U);
  EXPECT_EQ(game.entities()[0].position.x, 500);

  server.header.sequence += 3;
  server.send_snapshot({}, {fox.id});
  server.frame();
  EXPECT_TRUE(game.entities().empty());
  EXPECT_EQ(game.stats().missed_snapshots, 3U);
}

TEST_F(Frames, WaitsThroughAChangeOfLevelAndSpawnsAgain) {
  start();
  Geometry next = flat_level();
  next.solids[0].bounds.max.x += 1;
  ASSERT_TRUE(server.send_level(protocol::pack_level(next)));
  auto player = sized<tallyho_player>();
  EXPECT_EQ(tallyho_get_player(game.client, &player), TALLYHO_NONE);
  server.send_snapshot();
  EXPECT_EQ(server.frame(), TALLYHO_OK);
  EXPECT_EQ(game.events_of(TALLYHO_EVENT_SPAWNED).size(), 2U);
}

TEST_F(Frames, SilenceEndsTheConnection) {
  start();
  server.frame();
  server.deaf = true;
  server.frame();
  EXPECT_EQ(server.frame(9), TALLYHO_OK);
  EXPECT_EQ(server.frame(2), TALLYHO_ENDED);
  EXPECT_EQ(game.status().end_reason, TALLYHO_END_TIMED_OUT);
}

}  // namespace
}  // namespace tallyho::c_api
