// Shots go where the player pointed on the frame of the click.
#include <gtest/gtest.h>

#include "tests/c_api/local_match.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::c_api {
namespace {

constexpr int clicks = 60;

struct Duel {
  int frame_rate = 240;
  float degrees_a_second = 0;
  client::LinkConditions link;
  bool target_strafes = false;
  bool shooter_strafes = false;
  /// From the middle of the target to where the crosshair is put. Its box reaches 15 units.
  float aside = 0;
};

/// The shooter sweeps its view round, and clicks on the one frame that has the target under it.
int hits_in(const Duel& duel) {
  test::RigOptions options;
  options.match.combat.max_health = 200;
  options.match.sim.weapons[Weapon::rifle].damage = 1;
  LocalMatch match(options);
  match.frame_rate = duel.frame_rate;
  LinkedGame& shooter = match.join({.team = TALLYHO_TEAM_RED}, duel.link);
  LinkedGame& target = match.join({.team = TALLYHO_TEAM_BLUE}, duel.link);
  match.place(shooter, {});
  match.place(target, {600, 0, 0});
  match.run(2);

  const auto strafe = [&](bool strafes, double period) {
    return strafes ? std::fmod(match.rig.now, 2 * period) < period ? 1.0F : -1.0F : 0.0F;
  };
  target.each_frame = [&] { target.game.input.right = strafe(duel.target_strafes, 0.7); };
  // Out of step with the ticks, so that clicks fall on every part of one.
  const int frames_between = duel.frame_rate * 3 / 10 + 1;
  int frame = 0;
  Game& game = shooter.game;
  shooter.each_frame = [&] {
    const int since = ++frame % frames_between;
    const bool is_click = since == 0 && frame <= clicks * frames_between;
    game.point_at(from_c(game.entity(target.slot()).value().position) + Vec3{0, duel.aside, 28});
    const int from_click = since < frames_between / 2 ? since : since - frames_between;
    game.input.yaw += duel.degrees_a_second * static_cast<float>(from_click) /
                      static_cast<float>(duel.frame_rate);
    game.input.buttons = is_click ? TALLYHO_BUTTON_FIRE : 0;
    game.input.right = strafe(duel.shooter_strafes, 0.9);
  };
  match.run(1.0 * clicks * frames_between / duel.frame_rate + 1);

  EXPECT_EQ(game.events_of(TALLYHO_EVENT_SHOT).size(), clicks);
  EXPECT_EQ(game.stats().mispredictions, 0U);
  return static_cast<int>(game.events_of(TALLYHO_EVENT_DAMAGED).size());
}

TEST(Aim, EveryClickOnAStillTargetHitsHoweverFastTheTurn) {
  for (const float rate : {0.0F, 180.0F, 360.0F, -720.0F, 720.0F})
    EXPECT_EQ(hits_in({.degrees_a_second = rate}), clicks) << rate;
}

TEST(Aim, ClicksOnAStrafingTargetHitAt150Ms) {
  EXPECT_GE(hits_in({.degrees_a_second = 720, .link = {150}, .target_strafes = true}), 57);
  EXPECT_GE(hits_in({.degrees_a_second = 720, .link = {150, 10, 2}, .target_strafes = true}), 57);
}

TEST(Aim, TheEdgeOfATargetIsWhereARunningShooterSeesIt) {
  for (const int frame_rate : {30, 240}) {
    for (const float side : {-1.0F, 1.0F}) {
      Duel duel{frame_rate, 360, {60}, false, true, 12 * side};
      EXPECT_EQ(hits_in(duel), clicks) << frame_rate;
      duel.aside = 26 * side;
      EXPECT_EQ(hits_in(duel), 0) << frame_rate;
    }
  }
}

TEST(Aim, AGrenadeLeavesAlongTheViewOfItsClickAndTheRunIsNotTurned) {
  LocalMatch match;
  LinkedGame& thrower = match.join();
  match.place(thrower, {});
  std::optional<Event> thrown;
  match.rig.each_tick = [&] {
    for (const Event& event : match.rig.match.events()) {
      if (event.type == EventType::grenade_thrown) thrown = event;
    }
  };
  Game& game = thrower.game;
  for (const tallyho_input input :
       {tallyho_input{.buttons = TALLYHO_BUTTON_SPECIAL, .yaw = 90}, {.forward = 1}}) {
    game.input = input;
    game.input.size = sizeof input;
    game.frame(match.rig.now);
  }
  ASSERT_TRUE(match.run_until([&] { return thrown.has_value(); }));
  EXPECT_TRUE(level::is_near(horizontal(thrown->velocity), {0, 600, 0}));
  EXPECT_EQ(game.player().position.y, 0);
}

}  // namespace
}  // namespace tallyho::c_api
