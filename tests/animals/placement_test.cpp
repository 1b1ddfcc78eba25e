#include <utility>

#include <gtest/gtest.h>

#include "server/game/animals/motion.hpp"
#include "server/game/match.hpp"
#include "server/game/modes/farm/layout.hpp"
#include "server/game/modes/farm/reachability.hpp"
#include "server/level/load.hpp"
#include "shared/nav/router.hpp"
#include "shared/sim/movement/step.hpp"
#include "tests/animals/yard.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

struct Placed {
  explicit Placed(level::Level source) : arena(std::move(source), {}), query(mesh) {
    game::lay_out(arena);
  }

  nav::NavPoint at(Vec3 position) const {
    return game::find_footing(world, query, position).value();
  }

  nav::NavPoint coop(Team team) const {
    const Box box = std::ranges::find(level.coops, team, &Coop::team)->bounds;
    return at({box.centre().x, box.centre().y, box.min.z + 8});
  }

  /// There and back, on average.
  float walk(const nav::NavPoint& a, const nav::NavPoint& b) const {
    nav::Router router(arena.nav_graph());
    return (router.route_length(a, b).value() + router.route_length(b, a).value()) / 2;
  }

  void expect_a_fair_game() {
    ASSERT_EQ(level.coops.size(), 2U);
    ASSERT_FALSE(level.chickens.empty() || level.foxes.empty() || level.dens.empty());
    const nav::NavPoint red = coop(Team::red);
    const nav::NavPoint blue = coop(Team::blue);
    EXPECT_GT(walk(red, blue), 512);
    float to_red = 0;
    float to_blue = 0;
    for (const level::Marker& nest : level.chickens) {
      to_red += walk(at(nest.position), red);
      to_blue += walk(at(nest.position), blue);
    }
    EXPECT_NEAR(to_red / to_blue, 1, 0.1);
    for (const level::Marker& fox : level.foxes) {
      const auto is_reachable = [&](const level::Marker& other) {
        return mesh.connected(at(fox.position), at(other.position));
      };
      EXPECT_TRUE(std::ranges::any_of(level.dens, is_reachable));
      EXPECT_TRUE(std::ranges::any_of(level.chickens, is_reachable));
    }
  }

  game::Arena arena;
  const level::Level& level = arena.level;
  const World& world = arena.world;
  const nav::NavMesh& mesh = arena.nav_mesh;
  nav::NavQuery query;
};

level::Level level_of(Geometry geometry, const std::vector<Vec3>& spawns) {
  level::Level level{.file = "yard.map", .geometry = std::move(geometry)};
  for (const Vec3 spawn : spawns) level.spawns.push_back({{spawn}});
  return level;
}

using Warnings = std::vector<std::string>;

TEST(Placement, PutsCoopsAtTheSpawnPointsFurthestApartOnGroundThatConnects) {
  const Box closet_wall{{600, -800, 0}, {616, 800, 128}};
  Placed placed(level_of(floor_with(800, {closet_wall}),
                         {{-700, -700, 0}, {0, 0, 0}, {500, 700, 0}, {750, 750, 0}}));
  placed.expect_a_fair_game();
  EXPECT_NEAR(placed.walk(placed.coop(Team::red), placed.coop(Team::blue)), 1844, 1);
  EXPECT_EQ(placed.level.warnings, Warnings{});
}

TEST(Placement, PutsEachCoopAtItsOwnTeamsSpawnPoints) {
  level::Level level = level_of(floor_with(800), {{-700, 0, 0}, {700, 0, 0}, {700, 700, 0}});
  level.spawns[0].team = Team::blue;
  level.spawns[1].team = Team::red;
  const Placed placed(level);
  EXPECT_EQ(placed.coop(Team::blue).position, (Vec3{-700, 0, 0}));
  EXPECT_EQ(placed.coop(Team::red).position, (Vec3{700, 0, 0}));
}

/// Red's is the larger, and the gap between them takes a jump.
level::Level two_bases() {
  Geometry geometry{
      .solids = {{{{-2000, -900, -16}, {-64, 900, 0}}}, {{{64, -300, -16}, {1600, 300, 0}}}}};
  level::Level level = level_of(geometry, {{-1800, -800, 0}, {-300, 800, 0}, {1400, 0, 0}});
  level.spawns[0].team = level.spawns[1].team = Team::red;
  level.spawns[2].team = Team::blue;
  return level;
}

TEST(Placement, PutsEachCoopInItsOwnBaseThoughNoWalkJoinsThem) {
  Placed placed(two_bases());
  EXPECT_LT(placed.coop(Team::red).position.x, 0);
  EXPECT_GT(placed.coop(Team::blue).position.x, 0);
  placed.expect_a_fair_game();
}

TEST(Placement, KeepsToOneIslandInSimulation1AsItsRecordingsExpect) {
  game::Arena arena(two_bases(), {.version = 1});
  game::lay_out(arena);
  ASSERT_EQ(arena.level.coops.size(), 2U);
  for (const Coop& coop : arena.level.coops) {
    EXPECT_LT(coop.bounds.centre().x, 0);
    EXPECT_FALSE(coop.placed);
  }
}

TEST(Placement, PutsEachCoopAtItsTeamsFlag) {
  level::Level level = two_bases();
  level.flags = {{{{1500, 200, 0}}, Team::blue}, {{{-1500, 200, 0}}, Team::red}};
  Placed placed(level);
  EXPECT_LT(distance(placed.coop(Team::red).position, {-1500, 200, 0}), 1);
  EXPECT_LT(distance(placed.coop(Team::blue).position, {1500, 200, 0}), 1);
  placed.expect_a_fair_game();
}

TEST(Placement, PutsNothingWhereThereIsNoWayBackFrom) {
  level::Level level = level_of(floor_with(600), {{-500, 0, 0}, {500, 0, 0}, {2000, 0, 0}});
  level.geometry.solids.push_back({{{1900, -200, -16}, {2300, 200, 0}}});
  level.geometry.teleporters.push_back({{{{-32, 400, 0}, {32, 464, 80}}}, {2100, 0, 1}});
  const Placed placed(level);
  for (const Coop& coop : placed.level.coops) EXPECT_LT(coop.bounds.max.x, 700);
  for (const level::Marker& nest : placed.level.chickens) EXPECT_LT(nest.position.x, 700);
}

/// Whether red scores, with a chicken in hand at `soles` and its coop round the origin.
bool scores_from(Vec3 soles, const Box& solid, bool is_placed) {
  level::Level level = level_of(floor_with(600, {solid}), {{0, 0, 0}, {-550, -550, 0}});
  level.bounds = Box{}.grown(600);
  level.flags = {{{{0, 0, 0}}, Team::red}};
  if (!is_placed) level.coops = {{Team::red, {{-48, -48, -8}, {48, 48, 72}}}};
  const Vec3 nest{-300, 300, 0};
  game::Match match({}, game::prepare_arena(level, {}), 1, 0,
                    game::AnimalSpawns{.chickens = {{nest}}});
  match.join(0, {"red", Team::red});
  match.join(1, {"blue", Team::blue});
  const auto step_at = [&](Vec3 position, Buttons buttons) {
    match.place(0, position, {}, 100);
    const game::UserCommand command{0, {.buttons = buttons}};
    match.step({&command, 1});
  };
  step_at(nest, bit_of(Button::use));
  EXPECT_EQ(match.animals().held_by(0), first_chicken_id);
  step_at(soles, 0);
  return match.team_score(Team::red) > 0;
}

TEST(Placement, APlacedCoopScoresOnlyFromItsOwnFloor) {
  constexpr Box wall{{24, -200, 0}, {40, 200, 128}};
  constexpr Box ceiling{{-200, -200, 60}, {200, 200, 68}};
  constexpr Box balcony{{24, -200, 60}, {200, 200, 68}};
  EXPECT_TRUE(scores_from({-56, 0, 0}, wall, true));
  EXPECT_TRUE(scores_from({-30, 0, 45}, wall, true)) << "in a jump";
  EXPECT_FALSE(scores_from({56, 0, 0}, wall, true));
  EXPECT_FALSE(scores_from({0, 0, 68}, ceiling, true));
  EXPECT_FALSE(scores_from({16, 0, 68}, balcony, true));
  EXPECT_TRUE(scores_from({56, 0, 0}, wall, false)) << "an author's coop is as it was drawn";
}

TEST(Reachability, NamesWhatIsShutAwayWithItsLine) {
  const auto unreachable_behind = [](float wall_height) {
    level::Level level = level_of(floor_with(800, {{{400, -800, 0}, {416, 800, wall_height}}}),
                                  {{-700, 0, 0}, {0, 0, 0}, {600, 0, 0}});
    level.spawns[2].line = 7;
    level.coops = {{Team::red, {{-700, -50, 0}, {-600, 50, 64}}},
                   {Team::blue, {{600, 250, 0}, {700, 350, 64}}}};
    level.coop_lines = {8, 9};
    level.chickens = markers_at({{0, 0, 0}, {600, -300, 0}});
    Warnings messages;
    for (const game::Unreachable& thing : game::find_unreachable(Placed(level).arena))
      messages.push_back(thing.message);
    return messages;
  };
  EXPECT_EQ(unreachable_behind(40), Warnings{});
  EXPECT_EQ(
      unreachable_behind(4000),
      (Warnings{
          "yard.map:7: the spawn point at (600, 0, 0) has no way to the rest of the level",
          "yard.map:9: the blue coop at (650, 300, 32) cannot be reached, or has no way back",
          "yard.map:2: the chicken at (600, -300, 0) cannot be reached, or has no way back"}));
}

TEST(Placement, MakesDoWithOneSpawnPoint) {
  Placed(level_of(floor_with_door(600), {{-100, 0, 0}})).expect_a_fair_game();
}

TEST(Placement, AddsOnlyWhatIsMissing) {
  level::Level level = level_of(floor_with(800), {{-700, 0, 0}, {700, 0, 0}});
  level.coops = {{Team::red, {{600, -50, -8}, {700, 50, 64}}}};
  level.chickens = markers_at({{1, 2, 0}});
  const Placed placed(level);
  EXPECT_EQ(placed.level.coops.size(), 2U);
  EXPECT_LT(placed.coop(Team::blue).position.x, 0);
  EXPECT_EQ(placed.level.chickens.size(), 1U);
  EXPECT_EQ(placed.level.dens.size(), 1U);
}

TEST(Placement, GivesAFoxThatIsWalledOffADenOfItsOwn) {
  level::Level level = level_of(floor_with(800, {{{600, -800, 0}, {616, 800, 128}}}), {{0, 0, 0}});
  level.foxes = markers_at({{700, 0, 0}});
  const Placed placed(level);
  ASSERT_EQ(placed.level.dens.size(), 2U);
  EXPECT_GT(placed.level.dens[1].position.x, 616);
}

TEST(Placement, DropsWhatIsOffTheNavmeshAndNamesIt) {
  level::Level level = level_of(floor_with(400, {{{0, 0, 0}, {99, 99, 99}}}), {{-100, 0, 0}});
  level.geometry.hurt_volumes = {{Brush{{{-400, -400, 0}, {-200, -200, 10}}}}};
  level.foxes = markers_at({{-100, 0, 24}, {50, 50, 0}});
  level.chickens = markers_at({{500, 0, 0}, {200, 0, 0}});
  level.dens = markers_at({{200, 200, 0}, {200, 300, 0}, {-300, -300, 0}});
  const Placed placed(level);
  EXPECT_EQ(
      placed.level.warnings,
      (Warnings{
          "yard.map:2: info_fox at (50, 50, 0) is off the navmesh, and is left out",
          "yard.map:1: info_chicken at (500, 0, 0) is off the navmesh, and is left out",
          "yard.map:3: info_fox_den at (-300, -300, 0) is off the navmesh, and is left out"}));
  EXPECT_EQ(placed.level.foxes.size(), 1U);
  EXPECT_EQ(placed.level.chickens.size(), 1U);
  EXPECT_EQ(placed.level.dens.size(), 2U);
}

TEST(Placement, WarnsOfNoWalkableGround) {
  const Placed placed(level_of(floor_with(8), {}));
  EXPECT_EQ(placed.level.warnings, Warnings{"yard.map: there is no walkable ground"});
  EXPECT_TRUE(placed.level.spawns.empty());
}

TEST(Placement, SpawnsPlayersInTheTownOnAHugePlainWithNoSpawnPoint) {
  const Vec3 town{20000, 0, 0};
  const Box house{{0, 0, 0}, {200, 200, 200}};
  Placed placed(level_of(floor_with(32768, {house.moved(town), house.moved(town * 1.02F)}), {}));
  ASSERT_EQ(placed.level.warnings.size(), 2U);
  EXPECT_NE(placed.level.warnings[0].find("too large to bake whole"), std::string::npos);
  EXPECT_EQ(placed.level.warnings[1],
            "yard.map: there is no spawn point, so 16 were placed on the navmesh");
  for (const level::Spawn& spawn : placed.level.spawns) {
    EXPECT_LT(distance(spawn.position, town), 3000);
    EXPECT_FALSE(placed.world.is_solid(hull_of({}, {}), spawn.position));
  }
  placed.expect_a_fair_game();
}

TEST(Placement, LeavesTheFarmAsItIs) {
  const level::Level farm = level::load_level("farm");
  Placed placed(farm);
  EXPECT_EQ(placed.level.warnings, Warnings{});
  EXPECT_EQ(placed.level.chickens.size(), farm.chickens.size());
  placed.expect_a_fair_game();
}

class RealLevel : public testing::TestWithParam<const char*> {};

TEST_P(RealLevel, GetsAFairGameInWhichFoxesTakeChickens) {
  OUTSIDE_FILE_OR_SKIP(path, std::string("maps/") + GetParam());
  Placed placed(level::load_level(path));
  placed.expect_a_fair_game();

  game::Animals animals({}, {}, {placed.level, placed.world, placed.mesh}, 1);
  Events events;
  for (int tick = 0; tick < ticks_in(80); ++tick) animals.step(events);
  const auto lost = std::ranges::count(events, EventType::chicken_lost, &Event::type);
  const auto caught = std::ranges::count(events, EventType::chicken_caught, &Event::type);
  EXPECT_GE(lost, 2);
  EXPECT_LE(caught - lost, animals.fox_count()) << "a fox got stuck on its way home";
}

INSTANTIATE_TEST_SUITE_P(Placement, RealLevel,
                         testing::Values("ericw_qbspfeatures.map", "halflife_hlu_demo.map",
                                         "librequake_e1m1.map", "librequake_lqdm2.map",
                                         "openarena_dm17ish.map", "openarena_kaos.map",
                                         "quake_dm2.map", "spirit2dm9.map"));

}  // namespace
}  // namespace tallyho::test
