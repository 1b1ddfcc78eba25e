// What a game is told of itself and of others, by the real server.
#include <cstring>

#include <gtest/gtest.h>

#include "tests/c_api/local_match.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::c_api {
namespace {

constexpr tallyho_options red{.team = TALLYHO_TEAM_RED};
constexpr tallyho_options blue{.team = TALLYHO_TEAM_BLUE};

void press(LocalMatch& match, Game& game, std::uint32_t button, Seconds held, Seconds rest) {
  game.input.buttons = button;
  match.run(held);
  game.input.buttons = 0;
  match.run(rest);
}

TEST(Others, EachShotJumpAndLandingWithinEarshotIsAnEventEvenBehindAWall) {
  LocalMatch match({}, level::box_text({{300, -500, 0}, {316, 500, 400}}));
  LinkedGame& actor = match.join(red);
  LinkedGame& near = match.join(blue, test::bad_link);
  LinkedGame& distant = match.join(blue);
  LinkedGame& far = match.join(blue);
  match.place(actor, {});
  match.place(near, {700, 0, 0});
  match.place(distant, {0, 1500, 0});
  match.place(far, {0, 3000, 0});
  match.run(1);
  for (LinkedGame& linked : match.games) linked.game.events.clear();

  press(match, actor.game, TALLYHO_BUTTON_FIRE, 2.95, 0.1);
  for (int jump = 0; jump < 3; ++jump) press(match, actor.game, TALLYHO_BUTTON_JUMP, 0.05, 0.25);
  press(match, actor.game, TALLYHO_BUTTON_SPECIAL, 0.05, 3);

  for (const Game* game : {&actor.game, &near.game}) {
    const auto shots = game->events_of(TALLYHO_EVENT_SHOT);
    ASSERT_EQ(shots.size(), 24U);
    EXPECT_EQ(shots[0].actor, actor.slot());
    EXPECT_EQ(shots[0].target, TALLYHO_NO_ENTITY);
    EXPECT_EQ(shots[0].weapon, TALLYHO_WEAPON_RIFLE);
    EXPECT_TRUE(level::is_near(from_c(shots[0].position), {300, 0, 50}));
    ASSERT_EQ(game->events_of(TALLYHO_EVENT_JUMPED).size(), 3U);
    EXPECT_EQ(game->events_of(TALLYHO_EVENT_JUMPED)[2].value, TALLYHO_ABILITY_JUMP);
    ASSERT_GE(game->events_of(TALLYHO_EVENT_LANDED).size(), 1U);
    EXPECT_GT(game->events_of(TALLYHO_EVENT_LANDED)[0].value, 400);
  }
  const auto heard = near.game.events_of(TALLYHO_EVENT_SHOT);
  EXPECT_EQ(heard[23].tick - heard[0].tick, 23U * 8);
  EXPECT_EQ(near.game.events_of(TALLYHO_EVENT_GRENADE_THROWN).size(), 1U);
  EXPECT_TRUE(near.game.events_of(TALLYHO_EVENT_ABILITY).empty());
  EXPECT_EQ(distant.game.events_of(TALLYHO_EVENT_SHOT).size(), 24U);
  EXPECT_TRUE(distant.game.events_of(TALLYHO_EVENT_JUMPED).empty());
  EXPECT_TRUE(far.game.events_of(TALLYHO_EVENT_SHOT).empty());
}

TEST(Others, AHitAndAKillNameTheirWeaponAndComeAfterTheShot) {
  test::RigOptions options;
  options.match.sim.weapons[Weapon::rifle].damage = 60;
  options.match.combat.respawn_ms = 8000;
  LocalMatch match(options);
  LinkedGame& shooter = match.join(red);
  LinkedGame& victim = match.join(blue);
  match.place(shooter, {});
  match.place(victim, {3000, 0, 0});
  EXPECT_LT(victim.game.player().respawn_seconds, 0);
  victim.game.events.clear();
  press(match, shooter.game, TALLYHO_BUTTON_FIRE, 0.2, 0.8);

  std::vector<std::uint32_t> types;
  for (const tallyho_event& event : victim.game.events) {
    types.push_back(event.type);
    EXPECT_EQ(event.weapon, TALLYHO_WEAPON_RIFLE);
    EXPECT_EQ(event.target, victim.slot());
  }
  EXPECT_EQ(types, (std::vector<std::uint32_t>{TALLYHO_EVENT_SHOT, TALLYHO_EVENT_DAMAGED,
                                               TALLYHO_EVENT_SHOT, TALLYHO_EVENT_DAMAGED,
                                               TALLYHO_EVENT_KILLED}));
  EXPECT_NEAR(victim.game.player().respawn_seconds, 7.15, 0.1);

  shooter.game.input.pitch = 90;
  press(match, shooter.game, TALLYHO_BUTTON_SPECIAL, 0.05, 3);
  EXPECT_EQ(shooter.game.events_of(TALLYHO_EVENT_DAMAGED).back().weapon, TALLYHO_WEAPON_GRENADE);
}

TEST(Others, HaveAVelocityAndAPing) {
  LocalMatch match;
  LinkedGame& watcher = match.join(red);
  LinkedGame& runner = match.join(red, {.latency_ms = 120});
  runner.game.input = {.size = sizeof(tallyho_input), .forward = 1, .yaw = 90};
  match.run(4);
  EXPECT_TRUE(level::is_near(from_c(watcher.game.entity(runner.slot())->velocity), {0, 320, 0}, 5));
  runner.game.input.forward = 0;
  match.run(20);
  EXPECT_EQ(from_c(watcher.game.entity(runner.slot())->velocity), Vec3{});
  // One who comes later is told as well.
  for (const Game* game : {&watcher.game, &match.join(red).game})
    EXPECT_NEAR(game->list(tallyho_get_standings).at(runner.slot()).ping_ms, 135, 30);
}

TEST(Others, DoNotInheritThePingOfTheirSlot) {
  LocalMatch match;
  const Game& watcher = match.join(red).game;
  LinkedGame& leaver = match.join(red, {.latency_ms = 400});
  match.run(4);
  const Slot slot = leaver.slot();
  const auto ping = [&] { return watcher.list(tallyho_get_standings).at(slot).ping_ms; };
  ASSERT_GT(ping(), 300U);
  match.rig.server.disconnect(slot, {protocol::Reason::kicked});
  match.run(0.25);
  ASSERT_EQ(match.join(red).slot(), slot);
  EXPECT_EQ(ping(), 0U);
  match.run(5);
  EXPECT_NEAR(ping(), 50, 49);
}

TEST(OwnPlayer, AbilitiesCountDownAndTheCapFollowsTheCrouch) {
  LocalMatch match;
  Game& game = match.join({.player_class = TALLYHO_CLASS_MEDIC}).game;
  match.run(1);
  EXPECT_EQ(game.player().max_health, 112U);
  EXPECT_EQ(game.player().speed_cap, 400);
  EXPECT_EQ(game.player().duck, TALLYHO_DUCK_STANDING);
  press(match, game, TALLYHO_BUTTON_CROUCH, 0.3, 0);
  EXPECT_EQ(game.player().duck, TALLYHO_DUCK_DUCKED);
  EXPECT_LT(game.player().speed_cap, 0);

  EXPECT_FALSE(game.ability(TALLYHO_ABILITY_GRENADE).in_class);
  EXPECT_TRUE(game.ability(TALLYHO_ABILITY_JUMP).ready);
  press(match, game, TALLYHO_BUTTON_JUMP, 0.1, 0);
  const tallyho_ability jump = game.ability(TALLYHO_ABILITY_JUMP);
  EXPECT_EQ(std::tuple(jump.uses, jump.uses_left, jump.ready, jump.button),
            std::tuple(3, 2, 0U, TALLYHO_BUTTON_JUMP));
  EXPECT_NEAR(jump.wait_seconds, 0.15, 0.03);

  press(match, game, TALLYHO_BUTTON_FLY, 0.1, 0.9);
  EXPECT_NEAR(game.ability(TALLYHO_ABILITY_FLY).running_seconds, 4, 0.03);
  match.run(4.1);
  const tallyho_ability fly = game.list(tallyho_get_abilities).at(TALLYHO_ABILITY_FLY - 1);
  EXPECT_NEAR(fly.cooldown_seconds, 4.9, 0.03);
  EXPECT_EQ(std::tuple(fly.uses_left, fly.full_running_seconds, fly.full_cooldown_seconds),
            std::tuple(-1, 5, 5));
}

TEST(OwnPlayer, TheServersSettingsAreThereButNoneOfItsHosts) {
  test::RigOptions options;
  options.match.combat.friendly_fire = true;
  options.match.sim.movement.speed = 400.5F;
  LocalMatch match(options);
  const Game& game = match.join().game;
  auto setting = sized<tallyho_setting>();
  for (const auto& [key, number] : {std::pair("movement.speed", 400.5F),
                                    {"combat.friendly_fire", 1},
                                    {"combat.respawn_ms", 10000}}) {
    ASSERT_EQ(tallyho_get_setting(game.client, key, &setting), TALLYHO_OK) << key;
    EXPECT_EQ(setting.number, number);
  }
  EXPECT_STREQ(setting.value, "10000");
  EXPECT_EQ(tallyho_get_setting(game.client, "server.bind", &setting), TALLYHO_NONE);
  SettingTable table;
  describe(table, options.match);
  EXPECT_EQ(game.list(tallyho_get_settings).size(), table.all().size());
}

TEST(OwnPlayer, TheFacingOfASpawnArrivesHoweverManySnapshotsAreLost) {
  test::RigOptions options;
  options.match.combat.respawn_ms = 500;
  options.net.snapshot_rate = 20;
  LocalMatch match(options);
  LinkedGame& linked = match.join({}, {.latency_ms = 50, .loss_percent = 30, .burst = 3});
  linked.game.input.yaw = -35;
  for (std::size_t deaths = 1; deaths <= 20; ++deaths) {
    match.rig.match.place(linked.slot(), up, {}, 100);
    match.run(2);
    linked.game.events.clear();
    match.rig.match.apply(
        game::command::Choose{linked.slot(), deaths % 2 ? Team::blue : Team::red});
    ASSERT_TRUE(match.run_until([&] { return match.rig.match.player(linked.slot())->is_alive(); }));
    match.run(2);
    const auto spawns = linked.game.events_of(TALLYHO_EVENT_SPAWNED);
    ASSERT_FALSE(spawns.empty());
    EXPECT_EQ(spawns.back().yaw, 90) << deaths;
  }
  EXPECT_EQ(linked.game.stats().mispredictions, 0U);
}

TEST(Spectator, SeesAndHearsAsThePlayerThatItFollows) {
  LocalMatch match;
  LinkedGame& player = match.join(red);
  LinkedGame& rival = match.join(blue);
  Game& spectator = match.join({.team = TALLYHO_TEAM_SPECTATOR}).game;
  match.place(player, {3000, 3000, 0});
  EXPECT_EQ(tallyho_follow(rival.game.client, player.slot()), TALLYHO_NONE);
  EXPECT_EQ(tallyho_follow(spectator.client, 77), TALLYHO_NONE);
  const Vec3 own = from_c(spectator.player().position);

  ASSERT_EQ(tallyho_follow(spectator.client, player.slot()), TALLYHO_OK);
  spectator.input.forward = 1;
  player.game.input.yaw = 45;
  match.run(0.5);
  press(match, player.game, TALLYHO_BUTTON_FIRE, 0.05, 0.5);
  EXPECT_EQ(spectator.player().following, player.slot());
  EXPECT_TRUE(level::is_near(from_c(spectator.player().eye), {3000, 3000, 50}));
  EXPECT_EQ(spectator.player().yaw, 45);
  EXPECT_EQ(spectator.events_of(TALLYHO_EVENT_SHOT).size(), 1U);

  spectator.input.forward = 0;
  tallyho_close(player.game.client);
  match.run(0.5);
  EXPECT_EQ(spectator.player().following, TALLYHO_NO_ENTITY);
  EXPECT_EQ(from_c(spectator.player().position), own);
}

TEST(GameMessages, AreRelayedWholeAndInOrderWithinTheirRate) {
  test::RigOptions options;
  options.net.relay_game_messages = true;
  LocalMatch match(options);
  LinkedGame& sender = match.join({}, test::bad_link);
  const Game& reader = match.join({}, test::bad_link).game;
  const Bytes longest(TALLYHO_MAX_MESSAGE_BYTES, 0xAB);
  std::uint32_t sent = 0;
  sender.each_frame = [&] {
    const tallyho_result result = tallyho_send_message(sender.game.client, sent, longest.data(),
                                                       sent % 2 * TALLYHO_MAX_MESSAGE_BYTES);
    EXPECT_TRUE(result == TALLYHO_OK || result == TALLYHO_ERROR_RATE);
    sent += result == TALLYHO_OK;
  };
  match.run(10);
  sender.each_frame = [] {};
  match.run(3);

  EXPECT_NEAR(sent, 24 + 80, 1);
  EXPECT_EQ(sender.game.state, TALLYHO_OK);
  EXPECT_TRUE(sender.game.messages.empty());
  ASSERT_EQ(reader.messages.size(), sent);
  for (std::uint32_t i = 0; i < sent; ++i) {
    const tallyho_message& message = reader.messages[i];
    EXPECT_EQ(std::tuple(message.kind, message.sender, message.byte_count),
              std::tuple(i, sender.slot(), i % 2 * longest.size()));
    EXPECT_EQ(std::memcmp(message.bytes, longest.data(), message.byte_count), 0);
  }
}

TEST(GameMessages, AreIgnoredUnlessTheHostRelaysThem) {
  LocalMatch match;
  const Game& sender = match.join().game;
  const Game& reader = match.join().game;
  EXPECT_EQ(tallyho_send_message(sender.client, 1, "x", 1), TALLYHO_OK);
  match.run(1);
  EXPECT_TRUE(reader.messages.empty());
  EXPECT_EQ(sender.state, TALLYHO_OK);
}

TEST(Standings, MarkTheServersOwnBots) {
  LocalMatch local;
  local.rig.match.join(64, {.name = "Bot Turnip", .bot = true});
  const std::vector<tallyho_standing> standings = local.join().game.standings();
  ASSERT_EQ(standings.size(), 2U);
  EXPECT_EQ(standings[0].bot, 0U);
  EXPECT_EQ(standings[1].bot, 1U);
}

}  // namespace
}  // namespace tallyho::c_api
