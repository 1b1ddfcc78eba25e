#include <map>

#include <gtest/gtest.h>

#include "shared/sim/collision/world_view.hpp"
#include "tests/net/rig.hpp"

namespace tallyho::test {
namespace {

// A yard with a thin wall across most of it. The red watcher is to the west, and the blue enemy to
// the east. The wall ends at `wall_end`, and has a shut door at `door_y`.
constexpr float wall_end = 700;
constexpr float wall_height = 600;
constexpr float door_y = -900;
constexpr Vec3 west{-600, -200, 1};
constexpr Vec3 east{600, -200, 1};
constexpr Vec3 teleporter{-1300, -200, 0};
constexpr Vec3 pad{-600, -1300, 0};

RigOptions walled_yard() {
  RigOptions options;
  options.match.animals.foxes = options.match.animals.chickens = 0;
  options.ruleset.plugins = {{"props", R"(
    tallyho.command("blast", function(player) player:push{ x = 0, y = 1500, z = 300 } end)
    tallyho.command("carry", function(player)
      local crate = tallyho.add_object{ position = player.position }
      crate:give_to(player)
      tallyho.hud("crate", { text = "crate", at = crate })
    end)
    tallyho.command("die", function(player) player:hurt(1000) end))"}};
  level::Level& level = options.level.emplace();
  Geometry& geometry = level.geometry;
  geometry.solids = {{{{-1500, -1500, -16}, {1500, 1500, 0}}},
                     {{{-4, -1500, 0}, {4, door_y - 64, wall_height}}},
                     {{{-4, door_y - 64, 128}, {4, door_y + 64, wall_height}}},
                     {{{-4, door_y + 64, 0}, {4, wall_end, wall_height}}},
                     {{{-1500, 1500, 0}, {1500, 1516, wall_height}}}};
  geometry.actuators = {{.kind = ActuatorKind::door,
                         .travel_ms = 50,
                         .wait_ms = 5000,
                         .triggers = {{{{-500, door_y - 64, 0}, {500, door_y + 64, 128}}}}}};
  geometry.movers = {{0, {{{{-4, door_y - 64, 0}, {4, door_y + 64, 128}}}}, {{}, {50, up * -130}}}};
  geometry.teleporters = {{{Box{{-32, -64, 0}, {32, 64, 64}}.moved(teleporter)}, {1200, 0, 1}}};
  geometry.pads = {{{Box{{-64, -32, 0}, {64, 32, 16}}.moved(pad)}, up * 1200, 3000}};
  level.bounds = bounds_of(geometry.solids);
  level.spawns = {{{.position = west}, Team::red}, {{.position = east}, Team::blue}};
  return options;
}

struct Yard {
  explicit Yard(client::LinkConditions link = {},
                const client::ClientOptions& options = on_team(Team::red),
                const RigOptions& rig_options = walled_yard())
      : rig(rig_options),
        watcher(rig.join(link, options)),
        enemy(rig.join({}, on_team(Team::blue))) {
    rig.bake_visibility();
    place(west, east);
  }

  void place(Vec3 watcher_at, Vec3 enemy_at) {
    rig.match.place(watcher.client->slot(), watcher_at, {}, 100);
    rig.match.place(enemy.client->slot(), enemy_at, {}, 100);
    rig.run(2);
  }

  const client::Track* shown(EntityId id) const {
    return watcher.client->world().tracks().find(id);
  }
  const client::Track* shown_enemy() const { return shown(enemy.client->slot()); }

  Rig rig;
  TestClient& watcher;
  TestClient& enemy;
};

auto heading(Angle yaw) {
  return [yaw](const client::Client&) { return Input{.forward = full_axis, .yaw = yaw}; };
}

constexpr Angle to_east = 0;
constexpr Angle to_north = quarter_turn;
constexpr Angle to_south = -quarter_turn;
constexpr Angle to_west = wrap_angle(2L * quarter_turn);

TEST(Fog, AnEnemyBehindAWallIsNotSentInEitherEncoding) {
  for (const auto& options : {on_team(Team::red), unpacked(on_team(Team::red))}) {
    Yard yard({}, options);
    EXPECT_EQ(yard.shown_enemy(), nullptr);
    yard.place(west, west + Vec3{-500, 600, 0});
    EXPECT_NE(yard.shown_enemy(), nullptr);
    yard.place(west, east);
    EXPECT_EQ(yard.shown_enemy(), nullptr);
  }
}

TEST(Fog, OneWhoIsNearEnoughToBeHeardIsSent) {
  Yard yard;
  yard.place({-170, 0, 1}, {170, 0, 1});
  EXPECT_NE(yard.shown_enemy(), nullptr);
}

TEST(Fog, TeammatesAndSpectatorsAreSentThemAndSoIsAnybodyWhenItIsOff) {
  EXPECT_NE(Yard({}, on_team(Team::blue)).shown_enemy(), nullptr);
  EXPECT_NE(Yard({}, on_team(Team::spectator)).shown_enemy(), nullptr);
  RigOptions options = walled_yard();
  options.net.hide_enemies = false;
  EXPECT_NE(Yard({}, on_team(Team::red), options).shown_enemy(), nullptr);
}

TEST(Fog, ASpawnOutOfSightIsNeverShownToOneWhoSawThePlayerBefore) {
  Yard yard;
  yard.place(west, west + Vec3{0, 600, 0});
  yard.rig.match.place(yard.enemy.client->slot(), east, {}, 100);
  EXPECT_FALSE(yard.rig.run_until(
      [&] {
        const client::Track* track = yard.shown_enemy();
        return track != nullptr && track->at(1e9).pose.position.x > 0;
      },
      1));
}

TEST(Fog, NoEventOrThingOfAHiddenEnemySaysJustWhereTheyAre) {
  Yard yard;
  yard.enemy.client->say("/carry");
  yard.enemy.drive = [tick = 0](const client::Client&) mutable {
    const Buttons all = bit_of(Button::fire) | bit_of(Button::jump) | bit_of(Button::special);
    return Input{.buttons = ++tick / 16 % 2 == 0 ? all : Buttons{0}};
  };
  yard.watcher.events.clear();
  std::size_t most_tracks = 0;
  std::size_t most_entities = 0;
  yard.rig.each_tick = [&] {
    most_tracks = std::max(most_tracks, yard.watcher.client->world().tracks().all().size());
    most_entities = std::max(most_entities, yard.rig.match.entities().size());
  };
  yard.rig.run(1.5);
  yard.enemy.client->say("/die");
  yard.rig.run(0.1);
  EXPECT_EQ(most_entities, 4) << "two players, a crate and a grenade";
  EXPECT_LE(most_tracks, 2) << "the watcher, and the crate once it has been dropped";
  yard.rig.run(0.3);

  EXPECT_GT(yard.watcher.count(EventType::shot), 3);
  EXPECT_EQ(yard.watcher.count(EventType::killed), 1);
  for (const Event& event : yard.watcher.events) {
    ASSERT_TRUE(event.type == EventType::shot || event.type == EventType::killed)
        << name_of(event.type);
    EXPECT_EQ(event.position, net::rough_position(east));
    EXPECT_EQ(event.actor, no_entity);
  }
}

TEST(Fog, ABlastIsExactOnlyForThoseWhoWereSentItsGrenade) {
  for (const bool is_seen : {false, true}) {
    Yard yard;
    yard.place(west, is_seen ? west + Vec3{0, 900, 0} : east);
    yard.enemy.drive = [](const client::Client&) {
      return Input{.yaw = to_north, .pitch = quarter_turn, .buttons = bit_of(Button::special)};
    };
    ASSERT_TRUE(
        yard.rig.run_until([&] { return yard.watcher.count(EventType::grenade_exploded) > 0; }));
    const Vec3 told =
        std::ranges::find(yard.watcher.events, EventType::grenade_exploded, &Event::type)->position;
    EXPECT_EQ(told == net::rough_position(told), !is_seen);
  }
}

TEST(Fog, WhatAHiddenEnemyCarriesIsOnlyMarkedRoughly) {
  Yard yard;
  yard.enemy.client->say("/carry");
  yard.rig.run(1);
  EXPECT_EQ(yard.shown(first_object_id), nullptr);
  EXPECT_EQ(yard.watcher.client->scoreboard().hud.at(0).box.min, net::rough_position(east));
  yard.place(east + Vec3{0, 600, 0}, east);
  EXPECT_NE(yard.shown(first_object_id), nullptr);
}

TEST(Fog, AGapThatIsTooSmallForTheBakeIsStillSeenThrough) {
  RigOptions options = walled_yard();
  std::vector<Brush>& solids = options.level->geometry.solids;
  constexpr float gap = 0.1F;
  constexpr float eye = 50;
  solids[3].bounds.max.y = west.y - gap;
  solids.push_back({{{-4, west.y + gap, 0}, {4, wall_end, wall_height}}});
  solids.push_back({{{-4, west.y - gap, 0}, {4, west.y + gap, eye - gap}}});
  solids.push_back({{{-4, west.y - gap, eye + gap}, {4, west.y + gap, wall_height}}});
  Yard yard({}, on_team(Team::red), options);
  EXPECT_NE(yard.shown_enemy(), nullptr);
  yard.place(west, east + Vec3{0, 50, 0});
  EXPECT_EQ(yard.shown_enemy(), nullptr);
}

/// One of the two comes into the other's sight. `mover` starts west of the wall.
struct Approach {
  const char* name;
  Vec3 mover;
  Vec3 other;
  std::function<void(TestClient&)> start;
};

Input fly_up(const client::Client& client) {
  const PlayerState& state = client.state();
  return {.forward = static_cast<std::int8_t>(state.on_ground ? 0 : full_axis),
          .yaw = to_north,
          .pitch = static_cast<Angle>(-quarter_turn * 3 / 4),
          .buttons = bit_of(state.on_ground ? Button::jump : Button::fly)};
}

const std::vector<Approach> approaches{
    {"running", west, {500, 400, 1}, [](TestClient& mover) { mover.drive = heading(to_north); }},
    {"flying", west, east, [](TestClient& mover) { mover.drive = fly_up; }},
    {"blasted",
     {-200, 100, 1},
     {900, 300, 1},
     [](TestClient& mover) { mover.client->say("/blast"); }},
    {"door",
     {-1100, door_y, 1},
     {900, door_y, 1},
     [](TestClient& mover) { mover.drive = heading(to_east); }},
    {"teleporter", west, east, [](TestClient& mover) { mover.drive = heading(to_west); }},
    {"pad", {pad.x, pad.y + 200, 1}, {1400, -200, 1}, [](TestClient& mover) {
       mover.drive = heading(to_south);
     }}};

/// Whether the watcher's eye, as predicted, has a line to any corner of a player there.
bool is_in_sight(const client::Client& watcher, Vec3 position) {
  const client::Predictor& predictor = watcher.world().predictor();
  std::vector<PlacedMover> movers;
  predictor.movers().place_all(predictor.tick_of(predictor.newest()), movers);
  const WorldView world(predictor.solids().world(), movers);
  for (const float y : {-15.0F, 15.0F}) {
    for (const float z : {1.0F, 56.0F}) {
      if (world.in_sight(eye_of(watcher.state(), watcher.settings()), position + Vec3{0, y, z}))
        return true;
    }
  }
  return false;
}

/// Of the frames in which the enemy is in sight, as the watcher shows things, those that lack them.
int frames_missing(Yard& yard) {
  std::map<Tick, Vec3> truth;
  yard.rig.each_tick = [&] {
    truth[yard.rig.match.tick()] = yard.rig.player(yard.enemy).state.position;
  };
  int in_sight = 0;
  int missing = 0;
  const bool was_seen = yard.rig.run_until([&] {
    const auto then = truth.find(static_cast<Tick>(yard.watcher.client->world().view_time()));
    if (then == truth.end() || !is_in_sight(*yard.watcher.client, then->second)) return false;
    missing += yard.shown_enemy() == nullptr ? 1 : 0;
    return ++in_sight == 64;
  });
  EXPECT_TRUE(was_seen);
  yard.rig.each_tick = [] {};
  return missing;
}

class NobodyPopsIn : public testing::TestWithParam<client::LinkConditions> {};

TEST_P(NobodyPopsIn, WhicheverOfTheTwoMovesAndHowever) {
  for (const bool watcher_moves : {true, false}) {
    Yard yard(GetParam());
    for (const auto& [name, mover, other, start] : approaches) {
      SCOPED_TRACE(std::string(name) + (watcher_moves ? ", the watcher" : ", the enemy"));
      yard.watcher.drive = yard.enemy.drive = [](const client::Client&) { return Input{}; };
      yard.rig.run(1);
      watcher_moves ? yard.place(mover, other) : yard.place(other, mover);
      ASSERT_TRUE(yard.rig.run_until([&] { return yard.shown_enemy() == nullptr; }));
      start(watcher_moves ? yard.watcher : yard.enemy);
      EXPECT_EQ(frames_missing(yard), 0);
    }
  }
}

INSTANTIATE_TEST_SUITE_P(Fog, NobodyPopsIn, testing::Values(client::LinkConditions{}, bad_link));

}  // namespace
}  // namespace tallyho::test
