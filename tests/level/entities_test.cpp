#include <cmath>

#include "server/level/limits.hpp"
#include "shared/sim/collision/world.hpp"
#include "shared/sim/movement/step.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::level {
namespace {

TEST(Spawns, StandOnTheFloorWhereverTheirGamePutsTheOrigin) {
  for (const float height : {24.0F, 36.0F, 14.0F, 0.0F}) {
    const Level level = yard_with(point_text("info_player_start", {8, 9, height}, "'angle' '90'"));
    const Spawn& spawn = level.spawns.at(0);
    EXPECT_TRUE(is_near(spawn.position, {8, 9, 0})) << height;
    EXPECT_FALSE(World(level.geometry).is_solid(hull_of({}, {}), spawn.position));
    EXPECT_EQ(spawn.yaw, quarter_turn);
  }
  const Level high = yard_with(point_text("info_player_start", {0, 0, 224}));
  EXPECT_TRUE(is_near(high.spawns.at(0).position, {0, 0, 200}));
}

TEST(Spawns, NeedRoomForTheHullInUse) {
  const std::string text = yard_text() + point_text("info_player_start", {8, 8, 24}) +
                           volume_text("func_wall", "", {{0, 0, 60}, {64, 64, 200}});
  EXPECT_EQ(parse_level(text, "low.map").spawns.size(), 1U);
  const Level level = parse_level(text, "low.map", {}, {.hull_height = 72});
  EXPECT_TRUE(level.spawns.empty());
  EXPECT_EQ(level.warnings.at(0),
            "low.map:10: info_player_start has no room to stand, and is left out");
}

TEST(Spawns, KnowTheirTeamsAndDisplaceSinglePlayerStarts) {
  const Level level = yard_with(point_text("info_player_start", {0, 0, 24}) +
                                point_text("info_player_intermission", {}) +
                                point_text("info_player_deathmatch", {0, 0, 24}) +
                                point_text("info_player_deathmatch", {0, 0, 24}, "'team' 'Blue'") +
                                point_text("team_CTF_redspawn", {0, 0, 24}, "'angles' '0 -90 0'"));
  ASSERT_EQ(level.spawns.size(), 3U);
  EXPECT_EQ(level.spawns[0].team, std::nullopt);
  EXPECT_EQ(level.spawns[1].team, Team::blue);
  EXPECT_EQ(level.spawns[2].team, Team::red);
  EXPECT_EQ(level.spawns[2].yaw, -quarter_turn);
  EXPECT_EQ(level.counts.spawns, 4);
}

TEST(Spawns, OneThatWouldHarmIsLeftOutUnlessNoneIsSafe) {
  const std::string safe = point_text("info_player_deathmatch", {500, 0, 24});
  const std::string lava = entity_text("func_group", "", box_text(crate, "*lava 0 0 0 1 1"));
  for (const std::string& hazard : {volume_text("trigger_hurt", "'dmg' '1000'"), lava}) {
    for (const float height : {24.0F, 400.0F}) {
      const std::string deadly = point_text("info_player_deathmatch", {8, 8, height}) + hazard;
      const Level level = yard_with(deadly + safe);
      ASSERT_EQ(level.spawns.size(), 1U);
      EXPECT_EQ(level.spawns[0].position.x, 500);
      EXPECT_TRUE(mentions(level.warnings.at(0), ":10: info_player_deathmatch is in or over a"));
      EXPECT_TRUE(mentions(yard_with(deadly).warnings.at(0), "none is safe"));
    }
  }
  EXPECT_EQ(yard_with(point_text("info_player_deathmatch", {8, 8, 24}) + safe +
                      volume_text("trigger_hurt", "'dmg' '-10'"))
                .spawns.size(),
            2U);
}

TEST(Spawns, OfEnemyTerritoryAreOnlyThoseThatStartActive) {
  const Level level = level_with(
      quake_3_floor, point_text("team_CTF_redspawn", {0, 0, 24}, "'spawnflags' '1'") +
                         point_text("team_CTF_redspawn", {100, 0, 24}, "'spawnflags' '3'") +
                         point_text("team_CTF_bluespawn", {200, 0, 24}));
  ASSERT_EQ(level.spawns.size(), 2U);
  EXPECT_EQ(level.spawns[0].position.x, 100);
  EXPECT_EQ(level.spawns[1].team, Team::blue);
}

TEST(Spawns, StandOnALiftThatIsUnderThem) {
  const Level level =
      yard_with(volume_text("func_plat", "'height' '100'", {{-64, -64, 100}, {64, 64, 116}}) +
                point_text("info_player_deathmatch", {0, 0, 40}));
  EXPECT_TRUE(is_near(level.spawns.at(0).position, {0, 0, 16}));
}

TEST(Flags, DropToTheFloorWithTheirTeams) {
  const Level level = yard_with(point_text("team_CTF_blueflag", {100, 0, 300}) +
                                point_text("item_flag_team1", {-100, 0, 24}));
  EXPECT_TRUE(is_near(level.flags.at(0).position, {100, 0, 0}));
  EXPECT_EQ(level.flags.at(0).team, Team::blue);
  EXPECT_EQ(level.flags.at(1).team, Team::red);
}

TEST(HurtVolumes, HarmOrHealAtTheirGamesRate) {
  struct Rate {
    std::string_view floor;
    const char* keys;
    int damage;
    int interval_ms;
  };
  for (const auto& [floor, keys, damage, interval_ms] : std::vector<Rate>{
           {quake_floor, "'dmg' '2'", 2, 1000},
           {quake_floor, "", lethal_damage, 1000},
           {quake_floor, "'dmg' '1e30'", lethal_damage, 1000},
           {quake_2_floor, "", 5, 100},
           {quake_3_floor, "'dmg' '2'", 2, 100},
           {quake_3_floor, "'dmg' '2' 'spawnflags' '16'", 2, 1000},
           {half_life_floor, "'dmg' '-10'", -5, 500},
       }) {
    EXPECT_EQ(level_with(floor, volume_text("trigger_hurt", keys)).geometry.hurt_volumes,
              (std::vector{HurtVolume{{crate}, damage, interval_ms}}))
        << floor << keys;
  }
}

TEST(Relays, TeleportPushHurtAndKillWhoeverTouchesTheirTrigger) {
  const auto relayed = [](std::string_view effect, const std::string& keys) {
    const Level level =
        level_with(quake_3_floor,
                   volume_text("trigger_multiple", "'target' 'relay'") +
                       point_text("target_relay", {}, "'targetname' 'relay' 'target' 'effect'") +
                       point_text(effect, {0, 0, 8}, "'targetname' 'effect' " + keys) +
                       point_text("misc_teleporter_dest", {300, 0, 33}, "'targetname' 'there'"));
    EXPECT_EQ(level.warnings, std::vector<std::string>{});
    EXPECT_TRUE(level.geometry.actuators.empty() && level.ignored.empty());
    return level.geometry;
  };
  const Teleporter teleporter = relayed("target_teleporter", "'target' 'there'").teleporters.at(0);
  EXPECT_EQ(teleporter.volume, Brush{crate});
  EXPECT_TRUE(is_near(teleporter.destination, {300, 0, 0}));
  EXPECT_TRUE(is_near(relayed("target_push", "'angle' '-1'").pads.at(0).velocity, up * 1000));
  EXPECT_TRUE(
      is_near(relayed("target_push", "'target' 'there'").pads.at(0).velocity, {1200, 0, 200}));
  EXPECT_EQ(relayed("target_kill", "").hurt_volumes.at(0).damage, lethal_damage);
  EXPECT_EQ(relayed("target_hurt", "'dmg' '7'").hurt_volumes.at(0), (HurtVolume{{crate}, 7, 500}));
}

TEST(Teleporters, OneForSpectatorsIsLeftOutOfQuake3Alone) {
  const std::string text = volume_text("trigger_teleport", "'target' 'a' 'spawnflags' '1'") +
                           point_text("info_notnull", {300, 0, 24}, "'targetname' 'a'");
  EXPECT_TRUE(level_with(quake_3_floor, text).geometry.teleporters.empty());
  EXPECT_EQ(level_with(quake_floor, text).geometry.teleporters.size(), 1U);
}

TEST(Teleporters, ThoseThatLeadIntoEachOtherSendAPlayerOnce) {
  const auto pair_text = [](float exit_x) {
    return volume_text("trigger_teleport", "'target' 'far'") +
           volume_text("trigger_teleport", "'target' 'near'", crate.moved({0, 500, 0})) +
           point_text("info_notnull", {8, 508, 24}, "'targetname' 'far'") +
           point_text("info_notnull", {exit_x, 8, 24}, "'targetname' 'near'");
  };
  const Level level = yard_with(pair_text(8));
  EXPECT_TRUE(mentions(level.warnings.at(0), ":10: trigger_teleport has its exit in a teleporter"));
  const World world(level.geometry);
  PlayerState player{.position = {8, 8, 1}};
  int teleports = 0;
  for (int tick = 0; tick < 100; ++tick) {
    const StepResult result = step(player, {}, {}, world);
    teleports += result.teleported;
    player = result.state;
  }
  EXPECT_EQ(teleports, 1);
  EXPECT_TRUE(yard_with(pair_text(300)).warnings.empty());
}

TEST(Entities, ThoseThatTheirGameBeginsWithoutAreNoWalls) {
  const auto is_wall = [](std::string_view name, const char* keys, const std::string& more = "") {
    return level_with(quake_3_floor, volume_text(name, keys) + more).geometry.solids.size() > 1;
  };
  EXPECT_FALSE(is_wall("func_static", "'notteam' '1'"));
  EXPECT_TRUE(is_wall("func_static", "'notfree' '1' 'notteam' '0'"));
  EXPECT_FALSE(is_wall("func_static", "'gametype' 'ffa ctf'"));
  EXPECT_TRUE(is_wall("func_static", "'gametype' 'ffa ctf'", point_text("team_CTF_redflag", {})));
  EXPECT_FALSE(is_wall("func_static", "'spawnflags' '1' 'targetname' 'later'"));
  EXPECT_FALSE(is_wall("func_brushmodel", ""));
  EXPECT_FALSE(is_wall("func_invisible_user", ""));
  EXPECT_FALSE(is_wall("func_constructible", "'spawnflags' '4'"));
  EXPECT_TRUE(is_wall("func_constructible", "'spawnflags' '5'"));
  EXPECT_FALSE(is_wall("script_mover", ""));
  EXPECT_TRUE(is_wall("script_mover", "'spawnflags' '2'"));
}

TEST(Entities, ThoseWithNoEffectAreCountedAndASlipIsNamed) {
  const Level level =
      yard_with(volume_text("trigger_coup", "") + repeated(entity_text("weapon_railgun"), 2) +
                volume_text("func_rotating", "") + point_text("info_chicken", {}));
  EXPECT_EQ(level.ignored, (std::map<std::string, int>{
                               {"func_rotating", 1}, {"trigger_coup", 1}, {"weapon_railgun", 2}}));
  ASSERT_EQ(level.warnings.size(), 2U);
  EXPECT_EQ(level.warnings[0],
            "yard.map:10: trigger_coup is not a known class: did you mean trigger_coop?");
  EXPECT_TRUE(mentions(level.warnings[1], ":21: func_rotating rotates"));
  EXPECT_EQ(yard_with(volume_text("func_plat", "'hieght' '9' 'mangle' '0' 'sounds' '1'")).warnings,
            std::vector<std::string>{
                "yard.map:10: func_plat has the key 'hieght': did you mean height?"});
}

TEST(Pads, QuakesPushAtTenTimesTheirSpeed) {
  const std::vector<std::pair<const char*, Vec3>> cases = {
      {"'angle' '-1' 'speed' '70'", {0, 0, 700}},
      {"'angle' '-2' 'speed' '70'", {0, 0, -700}},
      {"'angle' '270' 'speed' '75'", {0, -750, 0}},
      {"'angles' '-30 0 0' 'speed' '100'", {866, 0, 500}},
      {"", {10000, 0, 0}},
  };
  for (const auto& [keys, velocity] : cases) {
    const Pad pad = yard_with(volume_text("trigger_push", keys)).geometry.pads.at(0);
    EXPECT_TRUE(is_near(pad.velocity, velocity)) << keys;
    EXPECT_EQ(pad.flight_ms, 0);
    EXPECT_EQ(pad.volume, Brush{crate});
  }
}

TEST(Pads, AnAimedArcPeaksAtItsTargetUnderAnyGravity) {
  const Vec3 target{500, -300, 208};
  const std::string text = yard_text() + volume_text("trigger_push", "'target' 'top'") +
                           point_text("target_position", target, "'targetname' 'top'");
  for (const float gravity : {800.0F, 300.0F}) {
    const Pad pad = parse_level(text, "a.map", {}, {.gravity = gravity}).geometry.pads.at(0);
    const float t = pad.velocity.z / gravity;
    EXPECT_TRUE(is_near(crate.centre() + pad.velocity * t - up * (gravity * t * t / 2), target));
    EXPECT_NEAR(pad.flight_ms, 1000 * (t + std::sqrt(2 * target.z / gravity)), 5);
  }
  EXPECT_TRUE(parse_level(text, "a.map", {}, {.gravity = 0}).geometry.pads.empty());
}

TEST(Pads, AFastOneIsNotCutShortByTheSpeedLimit) {
  const Level level =
      yard_with(volume_text("trigger_push", "'target' 'top'", {{-916, -16, 0}, {-884, 16, 2}}) +
                point_text("target_position", {-100, 0, 200}, "'targetname' 'top'"));
  const World world(level.geometry);
  PlayerState player{.position = {-900, 0, 1}};
  for (int tick = 0; tick < 200 && !(player.on_ground && tick > 9); ++tick) {
    player = step(player, {}, {}, world).state;
  }
  EXPECT_NEAR(player.position.x, 700, 40);
}

TEST(Teleporters, OfEachGameLeadToTheFloor) {
  const Level level = yard_with(
      volume_text("trigger_teleport", "'target' 'a'") +
      point_text("info_teleport_destination", {300, 0, 0}, "'targetname' 'A' 'angle' '180'") +
      point_text("misc_teleporter", {0, 500, 24}, "'target' 'b'") +
      point_text("misc_teleporter_dest", {-300, 0, 14}, "'targetname' 'b'"));
  const std::vector<Teleporter>& teleporters = level.geometry.teleporters;
  EXPECT_TRUE(is_near(teleporters.at(0).destination, {300, 0, 0}));
  EXPECT_EQ(teleporters.at(0).yaw, from_degrees(180));
  EXPECT_TRUE(is_near(teleporters.at(1).destination, {-300, 0, 0}));
  EXPECT_TRUE(overlaps(teleporters.at(1).volume, hull_of({}, {}).moved({0, 500, 0})));
}

TEST(Vaults, KeepTheirLandingsInFileOrder) {
  const Box first = crate.moved({200, 0, 0});
  const Box second = crate.moved({100, 0, 0});
  const Level level =
      yard_with(volume_text("func_vault_landing", "'targetname' 'over' 'weight' '0'", first) +
                volume_text("trigger_vault", "'target' 'over'") +
                volume_text("func_vault_landing", "'targetname' 'other'") +
                volume_text("func_vault_landing", "'targetname' 'over'", second));
  EXPECT_EQ(level.geometry.vaults, (std::vector{Vault{crate, {{first, 0}, {second, 0.5F}}}}));
}

TEST(Entities, CoopsHurtVolumesAndAnimalsAreRead) {
  const Level level =
      yard_with(point_text("info_fox", {1, 0, 24}) + point_text("info_chicken", {2, 0, 0}) +
                point_text("info_fox_den", {3, 0, 500}) +
                volume_text("trigger_coop", "'team' 'blue'") + volume_text("trigger_hurt", ""));
  EXPECT_TRUE(is_near(level.foxes.at(0).position, {1, 0, 0}));
  EXPECT_TRUE(is_near(level.chickens.at(0).position, {2, 0, 0}));
  EXPECT_TRUE(is_near(level.dens.at(0).position, {3, 0, 500}));
  EXPECT_EQ(level.dens.at(0).line, 12);
  EXPECT_EQ(level.coops.at(0).team, Team::blue);
  EXPECT_EQ(level.coops.at(0).bounds, crate);
  EXPECT_EQ(hazards_of(level.geometry), std::vector{Brush{crate}});
}

TEST(Entities, ThoseThatCannotWorkAreNamedAndLeftOut) {
  const std::string pit = point_text("info_null", {0, 0, -50}, "'targetname' 'pit'");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {volume_text("trigger_vault", "'target' 'x'"), "trigger_vault has no func_vault_landing"},
      {volume_text("trigger_vault", ""), "trigger_vault has no func_vault_landing"},
      {volume_text("trigger_push", "'target' 'x'"), "trigger_push has no point"},
      {volume_text("trigger_push", "'target' 'pit'"), "trigger_push has no arc"},
      {volume_text("trigger_teleport", "'target' 'x'"), "trigger_teleport has no point"},
      {volume_text("trigger_coop", "'team' 'spectator'"), "trigger_coop needs the team"},
      {entity_text("trigger_coop", "'team' 'red'"), "trigger_coop has no brush"},
      {volume_text("trigger_hurt", "'spawnflags' '1' 'targetname' 'a'"), "trigger_hurt waits"},
  };
  for (const auto& [text, warning] : cases) {
    const Level level = yard_with(text + pit);
    ASSERT_EQ(level.warnings.size(), 1U) << warning;
    EXPECT_TRUE(mentions(level.warnings[0], "yard.map:10: " + warning));
    EXPECT_EQ(level.geometry, Geometry{{Brush{yard_floor}}});
    EXPECT_TRUE(level.coops.empty() && level.geometry.hurt_volumes.empty());
  }
}

TEST(Entities, MalformedValuesAreErrors) {
  const std::string vault = volume_text("trigger_vault", "'target' 'a'");
  const std::string landing = volume_text("func_vault_landing", "'targetname' 'a'");
  const std::vector<std::pair<std::string, std::string>> cases = {
      {entity_text("info_fox", "'origin' '1 2'"),
       ":10: info_fox has the origin '1 2', which is not"},
      {entity_text("info_fox", "'origin' '1e9 0 0'"), ":10: the point (1e+09 0 0) is not within"},
      {entity_text("info_fox", "'angle' 'north'"), ":10: info_fox has the angle 'north'"},
      {volume_text("func_plat", "'height' '1e300'"), ":10: the point"},
      {volume_text("func_vault_landing", "'targetname' 'a' 'weight' '2'") + vault,
       ":10: func_vault_landing needs a weight from 0 to 1"},
      {vault + repeated(landing, max_landings_per_vault + 1), "limit of 16 landings"},
      {repeated(entity_text("info_chicken"), max_of_a_kind + 1), "limit of 4096 of its kind"},
      {repeated(entity_text("trigger_coop"), max_unworkable + 1), "limit of 1024 that cannot work"},
      {entity_text("light", "'a' '" + repeated("x", max_value_bytes + 1) + "'"),
       "limit of 16384 bytes"},
  };
  for (const auto& [text, message] : cases) {
    EXPECT_TRUE(mentions(error_in(yard_text() + text), message));
  }
}

}  // namespace
}  // namespace tallyho::level
