#include "shared/sim/movers/movers.hpp"

#include <cmath>
#include <numbers>

#include "server/level/limits.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::level {
namespace {

using Path = std::vector<Keyframe>;
using Links = std::vector<ActuatorLink>;

/// 108 long, and so it slides 100.
constexpr Box leaf{{0, 0, 0}, {108, 8, 96}};

std::string door_text(const std::string& keys, float y = 0) {
  return volume_text("func_door", keys, leaf.moved({0, y, 0}));
}

std::string corner_text(Vec3 at, char name, char next, std::string_view keys = "") {
  return point_text("path_corner", at,
                    fmt::format("'targetname' '{}' 'target' '{}' {}", name, next, keys));
}

TEST(Doors, HaveTheSpeedAndWaitOfTheirGame) {
  struct Times {
    std::string_view floor;
    Keyframe open;
    int wait_ms;
  };
  for (const auto& [floor, open, wait_ms] : {Times{quake_floor, {1000, {100, 0, 0}}, 3000},
                                             {quake_2_floor, {500, {100, 0, 0}}, 3000},
                                             {half_life_floor, {1080, {108, 0, 0}}, 4000},
                                             {quake_3_floor, {250, {100, 0, 0}}, 2000}}) {
    const Level level = level_with(floor, door_text(""));
    EXPECT_EQ(level.geometry.movers.at(0), (Mover{0, {Brush{leaf}}, {{}, open}})) << floor;
    EXPECT_EQ(level.surfaces.movers.at(0).size(), 6U);
    const Actuator& door = level.geometry.actuators.at(0);
    EXPECT_EQ(door.travel_ms, open.ms);
    EXPECT_EQ(door.wait_ms, wait_ms);
    EXPECT_TRUE(door.triggers.at(0).bounds.contains({50, -59, 20}));
    EXPECT_TRUE(level.warnings.empty());
  }
}

TEST(Doors, FollowTheirKeysAndFlags) {
  const auto door = [](std::string_view floor, const char* keys) {
    return level_with(floor, door_text(keys)).geometry.actuators.at(0);
  };
  EXPECT_EQ(door(quake_floor, "'wait' '-1'").cycle, Cycle::stays);
  EXPECT_EQ(door(quake_floor, "'spawnflags' '32'").cycle, Cycle::toggles);
  EXPECT_EQ(door(quake_3_floor, "'spawnflags' '32'").cycle, Cycle::returns);
  EXPECT_TRUE(door(quake_3_floor, "'spawnflags' '4'").crushes);
  EXPECT_FALSE(door(quake_floor, "'spawnflags' '4'").crushes);
  EXPECT_EQ(door(quake_floor, "'dmg' '1000'").damage, 1000);
  EXPECT_TRUE(door(quake_floor, "'health' '1'").shootable);
  EXPECT_TRUE(door(quake_floor, "'health' '1'").triggers.empty());
  EXPECT_EQ(yard_with(door_text("'spawnflags' '1' 'angle' '-1' 'lip' '16' 'speed' '40'"))
                .geometry.movers.at(0)
                .path,
            (Path{{0, up * 80}, {2000, {}}}));
}

TEST(Doors, MoveAsOneWhenTheyTouchInQuakeOrShareATeam) {
  const auto actuators = [](std::string_view floor, const std::string& text) {
    return level_with(floor, text).geometry.actuators.size();
  };
  const std::string row = door_text("") + door_text("", 16) + door_text("", 8);
  EXPECT_EQ(actuators(quake_floor, row), 1U);
  EXPECT_EQ(actuators(quake_3_floor, row), 3U);
  EXPECT_EQ(actuators(quake_floor, door_text("") + door_text("'spawnflags' '4'", 8)), 2U);
  EXPECT_EQ(actuators(quake_3_floor, door_text("'team' 'a'") + door_text("'team' 'a'", 500)), 1U);
}

TEST(Doors, ThatNobodyCouldOpenDoNotShutOffTheLevel) {
  for (const auto& [keys, warning] : {std::pair{"'targetname' 'boss'", "opens as one nears"},
                                      {"'spawnflags' '16'", "needs a key"}}) {
    const Level level = yard_with(door_text(keys));
    EXPECT_EQ(level.geometry.actuators.at(0).triggers.size(), 1U);
    EXPECT_TRUE(mentions(level.warnings.at(0), "yard.map:10: func_door "));
    EXPECT_TRUE(mentions(level.warnings.at(0), warning));
  }
  const Level open = yard_with(door_text("'targetname' 'boss' 'spawnflags' '1'"));
  EXPECT_EQ(open.geometry, (Geometry{{{yard_floor}, {leaf.moved({100, 0, 0})}}}));
  const Level trapdoor = yard_with(volume_text("func_door", "'targetname' 'boss'"));
  EXPECT_EQ(trapdoor.geometry, (Geometry{{{yard_floor}, {crate}}}));
}

TEST(Doors, ASecretOneStepsBackAndThenAside) {
  const Geometry geometry = yard_with(volume_text("func_door_secret", "", leaf)).geometry;
  EXPECT_EQ(geometry.movers.at(0).path,
            (Path{{}, {160, {0, -8, 0}}, {1160, {0, -8, 0}}, {3320, {108, -8, 0}}}));
  EXPECT_TRUE(geometry.actuators.at(0).shootable);
}

TEST(Lifts, RestLoweredAndAreCalledFromTheirMiddle) {
  constexpr Box slab{{0, 0, 292}, {128, 128, 308}};
  const Geometry quake = yard_with(volume_text("func_plat", "'height' '300'", slab)).geometry;
  EXPECT_EQ(quake.movers.at(0).path, (Path{{0, up * -300}, {2000, {}}}));
  EXPECT_EQ(quake.actuators.at(0).kind, ActuatorKind::lift);
  EXPECT_EQ(quake.actuators.at(0).wait_ms, 3000);
  EXPECT_EQ(quake.actuators.at(0).triggers.at(0).bounds, (Box{{25, 25, 8}, {103, 103, 316}}));

  const Geometry arena = level_with(quake_3_floor, volume_text("func_plat", "", slab)).geometry;
  EXPECT_EQ(arena.movers.at(0).path, (Path{{0, up * -8}, {40, {}}}));
  EXPECT_EQ(arena.actuators.at(0).wait_ms, 1000);
}

TEST(Trains, GoRoundTheirCornersByTheirGamesAnchor) {
  const std::string corners = corner_text({100, 0, 0}, 'a', 'b', "'wait' '2'") +
                              corner_text({100, 200, 0}, 'b', 'a', "'speed' '400'");
  const auto train = [&](std::string_view floor, const std::string& more = "") {
    return level_with(floor,
                      entity_text("func_train", "'target' 'a'", box_text(crate) + more) + corners)
        .geometry;
  };
  const Geometry quake = train(quake_floor);
  const Vec3 start{100, 0, 0};
  EXPECT_EQ(quake.movers.at(0).path,
            (Path{{0, start}, {2000, start}, {4000, {100, 200, 0}}, {4500, start}}));
  EXPECT_EQ(quake.actuators.at(0).cycle, Cycle::loops);
  EXPECT_EQ(quake.actuators.at(0).travel_ms, 4500);
  EXPECT_TRUE(quake.actuators.at(0).starts_active);
  EXPECT_EQ(train(half_life_floor).movers.at(0).path[0].offset, start - crate.centre());
  const Geometry arena =
      train(quake_3_floor, box_text({{2, 2, 2}, {6, 6, 6}}, "common/origin 0 0 0 1 1"));
  EXPECT_EQ(arena.movers.at(0).path[0].offset, (Vec3{96, -4, -4}));
  EXPECT_EQ(arena.movers.at(0).solids.size(), 1U);
}

TEST(Trains, WaitForTheirTriggerAndStopWhereThePathEnds) {
  const Geometry geometry = yard_with(volume_text("func_train", "'target' 'a' 'targetname' 'go'") +
                                      volume_text("trigger_once", "'target' 'go'") +
                                      corner_text({}, 'a', 'b') + corner_text({0, 0, 50}, 'b', ' '))
                                .geometry;
  EXPECT_FALSE(geometry.actuators.at(0).starts_active);
  EXPECT_EQ(geometry.actuators.at(0).cycle, Cycle::stays);
  EXPECT_EQ(geometry.movers.at(0).path, (Path{{}, {500, up * 50}}));
}

TEST(BobbingPlatforms, FollowASine) {
  const World world(
      yard_with(
          volume_text("func_bobbing", "'height' '50' 'speed' '2' 'phase' '0.25' 'spawnflags' '2'"))
          .geometry);
  const Movers movers(world, 100);
  for (int tick = 0; tick < 450; ++tick) {
    const auto y = static_cast<float>(50 * std::sin(2 * std::numbers::pi * (tick / 200.0 - 0.25)));
    ASSERT_TRUE(is_near(movers.offset_at(0, tick), {0, y, 0}, 0.1F)) << tick;
  }
}

TEST(Chains, AreFlattenedWithTheirDelays) {
  const Level level = yard_with(
      door_text("'targetname' 'first' 'target' 'second' 'delay' '1'") +
      door_text("'targetname' 'second'", 100) + door_text("'targetname' 'third'", 200) +
      volume_text("func_button", "'target' 'Relay' 'lip' '24'") +
      volume_text("trigger_multiple", "'target' 'many' 'wait' '5'") +
      entity_text("trigger_relay", "'targetname' 'relay' 'target' 'later' 'delay' '0.5'") +
      entity_text("target_delay", "'targetname' 'later' 'target' 'first' 'wait' '2'") +
      entity_text("multi_manager", "'targetname' 'many' 'third' '4' 'third#1' '3' 'second' '0'"));
  const std::vector<Actuator>& actuators = level.geometry.actuators;
  EXPECT_EQ(level.warnings, std::vector<std::string>{});
  ASSERT_EQ(actuators.size(), 5U);
  EXPECT_TRUE(actuators[0].triggers.empty());
  EXPECT_EQ(actuators[0].links, (Links{{1, 1000}}));
  // The button takes a second to go in.
  EXPECT_EQ(actuators[3].links, (Links{{0, 3500}, {1, 4500}}));
  EXPECT_TRUE(actuators[3].triggers.at(0).bounds.contains({-1, 8, 8}));
  EXPECT_EQ(actuators[4], (Actuator{.kind = ActuatorKind::trigger,
                                    .wait_ms = 5000,
                                    .triggers = {Brush{crate}},
                                    .links = {{1, 0}, {2, 3000}}}));
}

TEST(Chains, ThatCannotWorkGetAWarningWithTheirLineAndTheLevelLoads) {
  const std::string door = door_text("'targetname' 'a'");
  for (const auto& [text, warning] : std::vector<std::pair<std::string, std::string>>{
           {volume_text("func_button", ""), "func_button has no target"},
           {volume_text("trigger_once", "'target' 'x'"), "trigger_once has no target: nothing has"},
           {entity_text("func_door"), "func_door has no solid brush"},
           {volume_text("func_train", ""), "func_train has no path"},
           {volume_text("func_train", "'target' 'a'") + corner_text({}, 'a', 'a'),
            "func_train has no path"},
           {door_text("'wait' '99999'"), "func_door has a time cut to the limit of 3600 seconds"},
           {entity_text("target_relay", "'targetname' 'a' 'target' 'b'") +
                entity_text("target_relay", "'targetname' 'b' 'target' 'a'") +
                volume_text("trigger_once", "'target' 'b'") + door,
            "target_relay is in a chain that loops"},
           {entity_text("trigger_counter", "'targetname' 'b' 'target' 'a'") +
                volume_text("trigger_once", "'target' 'b'") + door,
            "trigger_counter does not count"},
       }) {
    const Level level = yard_with(text);
    ASSERT_EQ(level.warnings.size(), 1U) << warning;
    EXPECT_TRUE(mentions(level.warnings[0], "yard.map:10: " + warning));
  }
}

TEST(Chains, AndMoversHaveLimits) {
  const auto chain = [](const char* class_name, std::size_t length) {
    std::string text;
    for (std::size_t i = 0; i < length; ++i)
      text += entity_text(class_name, fmt::format("'targetname' '{}' 'target' '{}'", i, i + 1));
    return text;
  };
  const std::string door = door_text("'targetname' 'a' 'spawnflags' '4'");
  const std::string trigger = volume_text("trigger_once", "'target' 'a'");
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {repeated(door, max_movers + 1), "limit of 1024 movers"},
           {door + repeated(trigger, max_actuators), "limit of 1024 movers and triggers"},
           {trigger + repeated(door, max_links + 1), "limit of 256 movers that one activates"},
           {chain("target_relay", max_chain_length + 1), "limit of 64 entities in one chain"},
           {volume_text("func_train", "'target' '0'") + chain("path_corner", max_keyframes + 1),
            "limit of 1024 corners"},
           {volume_text("func_train", "'target' 'a' 'speed' '0.1'") + corner_text({}, 'a', 'b') +
                corner_text({0, 0, 300}, 'b', 'a'),
            "limit of 3600 seconds along a path"},
           {door_text("'lip' '-1e9'"), "is not within 65536 units"},
       }) {
    EXPECT_TRUE(mentions(error_in(yard_text() + text), message));
  }
}

}  // namespace
}  // namespace tallyho::level
