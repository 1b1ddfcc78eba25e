#include <limits>

#include <gtest/gtest.h>

#include "shared/nav/nav_query.hpp"
#include "shared/sim/collision/brush_builder.hpp"
#include "tests/animals/yard.hpp"

namespace tallyho::test {
namespace {

struct Baked {
  explicit Baked(const Geometry& geometry, const nav::BakeHints& hints = {})
      : world(geometry), mesh(world, hints), query(mesh) {}

  bool covers(Vec3 point) const { return query.locate(point, 1, 10).has_value(); }
  nav::NavPoint at(Vec3 point) const { return query.locate(point, 1, 10).value(); }
  bool connects(Vec3 a, Vec3 b) const { return mesh.connected(at(a), at(b)); }

  World world;
  nav::NavMesh mesh;
  nav::NavQuery query;
};

/// Rises along +X from the origin.
Brush ramp_of(double run, double rise) {
  const std::vector<HalfSpace> sides{{normalized(Vec3d{-rise, 0, run}), 0},
                                     {{0, 0, -1}, 0},
                                     {{1, 0, 0}, run},
                                     {{0, 1, 0}, 64},
                                     {{0, -1, 0}, 64}};
  return make_brush(sides).value();
}

TEST(NavMesh, CoversTheFloorButForAMarginAtItsEdge) {
  const Baked baked(floor_with(256));
  EXPECT_EQ(baked.mesh.island_count(), 1);
  EXPECT_FLOAT_EQ(baked.mesh.area_of(0), 480 * 480);
  EXPECT_EQ(std::ssize(baked.mesh.polygons()), baked.mesh.polygon_count());
  EXPECT_TRUE(baked.covers({238, -238, 0}));
  EXPECT_FALSE(baked.covers({250, 0, 0}));
  EXPECT_FALSE(baked.mesh.is_cropped());
}

TEST(NavMesh, KeepsItsHandedness) {
  const Baked baked(Geometry{{{{{100, 300, 34}, {300, 700, 50}}}}});
  EXPECT_EQ(baked.at({200, 600, 50}).position, (Vec3{200, 600, 50}));
  EXPECT_FALSE(baked.covers({200, -600, 50}));
}

TEST(NavMesh, IsEmptyWithoutGround) {
  for (const Geometry& geometry : {Geometry{}, floor_with(8)}) {
    const Baked baked(geometry);
    EXPECT_EQ(baked.mesh.polygon_count(), 0);
    EXPECT_FALSE(baked.query.locate({}, 100, 100));
  }
}

TEST(NavMesh, HasNoFloorInsideASolidOrUnderALowCeiling) {
  const Baked baked(
      floor_with(512, {{{0, 0, 0}, {256, 256, 256}}, {{-300, -300, 50}, {-100, -100, 60}}}));
  EXPECT_FALSE(baked.covers({128, 128, 0}));
  EXPECT_TRUE(baked.covers({128, 128, 256}));
  EXPECT_FALSE(baked.covers({-200, -200, 0}));
}

TEST(NavMesh, PassesADoorOf48UnitsHoweverItLiesOnTheGrid) {
  for (const float width : {48.0F, 50.0F, 56.0F, 64.0F}) {
    for (const float side : {-24.0F, 0.0F, 61.0F, 100.0F, 103.0F}) {
      const Baked baked(floor_with(
          200, {{{50, -200, 0}, {66, side, 128}}, {{50, side + width, 0}, {66, 200, 128}}}));
      EXPECT_TRUE(baked.connects({0, 0, 0}, {120, 0, 0})) << width << " wide at " << side;
    }
  }
}

TEST(NavMesh, ClimbsWhatAPlayerCanStepUp) {
  for (const float height : {18.0F, 20.0F}) {
    const Baked baked(floor_with(256, {{{0, -256, 0}, {256, 256, height}}}));
    EXPECT_EQ(baked.connects({-100, 0, 0}, {100, 0, height}), height == 18);
  }
}

TEST(NavMesh, ClimbsOnlyWalkableSlopes) {
  for (const float run : {140.0F, 110.0F}) {
    Geometry geometry = floor_with(400, {{{run, -64, 0}, {run + 128, 64, 128}}});
    geometry.solids.insert(geometry.solids.begin(), ramp_of(run, 128));
    EXPECT_EQ(Baked(geometry).connects({-100, 0, 0}, {run + 64, 0, 128}), run == 140);
  }
}

TEST(NavMesh, WalksOnTriangles) {
  const Baked baked(
      Geometry{{make_triangle_brush({0, 0, 0}, {900, 0, 90}, {0, 900, 0}).value(),
                make_triangle_brush({900, 900, 90}, {900, 0, 90}, {0, 900, 0}).value()}});
  EXPECT_TRUE(baked.connects({100, 100, 10}, {800, 800, 80}));
}

/// Rolling hills, from the origin to `width` along X and Y.
float hill_height(float x, float y) { return 150 * std::sin(x / 900) * std::cos(y / 700); }

Geometry hills(float width, std::uint32_t cells) {
  Geometry geometry;
  auto& [vertices, triangles] = geometry.mesh;
  const float cell = width / static_cast<float>(cells);
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const float x = static_cast<float>(column) * cell;
      const float y = static_cast<float>(row) * cell;
      const auto here = static_cast<std::uint32_t>(vertices.size());
      vertices.push_back({x, y, hill_height(x, y)});
      if (row == cells || column == cells) continue;
      triangles.push_back({here, here + 1, here + cells + 2});
      triangles.push_back({here, here + cells + 2, here + cells + 1});
    }
  }
  return geometry;
}

TEST(NavMesh, WalksOnAMeshAndRoundItsWalls) {
  Geometry geometry = hills(900, 10);
  const auto first = static_cast<std::uint32_t>(geometry.mesh.vertices.size());
  for (const Vec3 corner : {Vec3{450, -2000, -200}, Vec3{450, 3000, -200}, Vec3{450, 450, 2000}})
    geometry.mesh.vertices.push_back(corner);
  geometry.mesh.triangles.push_back({first, first + 1, first + 2});
  const Baked baked(geometry);
  const auto ground = [](float x, float y) { return Vec3{x, y, hill_height(x, y)}; };
  EXPECT_TRUE(baked.connects(ground(100, 100), ground(300, 800)));
  EXPECT_FALSE(baked.connects(ground(100, 100), ground(800, 100)));
}

TEST(NavMesh, CoversAllOfAKilometreOfHills) {
  constexpr float kilometre = 32000;
  const Baked baked(hills(kilometre, 64));
  EXPECT_FALSE(baked.mesh.is_cropped());
  EXPECT_EQ(baked.mesh.island_count(), 1);
  EXPECT_GT(baked.mesh.area_of(0), 0.99F * kilometre * kilometre);
  Random random(1);
  for (int draw = 0; draw < 500; ++draw) {
    const Vec3 sky{random.between(64, kilometre - 64), random.between(64, kilometre - 64), 999};
    const Vec3 ground = baked.world.ray(sky, sky - up * 2000).end;
    ASSERT_TRUE(baked.query.locate(ground, 1, 24)) << sky.x << " " << sky.y;
  }
}

TEST(NavMesh, MindsOnlyWhatStopsMovement) {
  const auto crosses = [](Contents contents) {
    Geometry geometry = floor_with(256);
    geometry.solids.push_back({{{-8, -256, 0}, {8, 256, 128}}, {}, contents});
    return Baked(geometry).connects({-100, 0, 0}, {100, 0, 0});
  };
  EXPECT_TRUE(crosses(stops_shots | stops_sight));
  EXPECT_FALSE(crosses(stops_movement));
}

TEST(NavMesh, KeepsWalkersOutOfDeepWaterOnly) {
  const auto flooded_to = [](float depth) {
    Geometry geometry = floor_with(256);
    geometry.liquids.push_back({{{{-64, -256, 0}, {64, 256, depth}}}});
    return geometry;
  };
  EXPECT_TRUE(Baked(flooded_to(16)).connects({-200, 0, 0}, {200, 0, 0}));
  const Baked deep(flooded_to(64));
  EXPECT_FALSE(deep.connects({-200, 0, 0}, {200, 0, 0}));
  EXPECT_FALSE(deep.covers({0, 0, 0}));
  EXPECT_TRUE(nav::NavQuery(deep.mesh, nav::Water::allowed).locate({0, 0, 0}, 1, 10));
}

TEST(NavMesh, StaysOutOfHazardsButBridgesThem) {
  const std::vector<Brush> lava{{{{-64, -256, 0}, {64, 256, 4}}}};
  const Baked baked(floor_with(256, {{{-100, 100, 4}, {100, 200, 12}}}), {.hazards = lava});
  EXPECT_FALSE(baked.covers({0, 0, 0}));
  EXPECT_TRUE(baked.connects({-200, 0, 0}, {200, 0, 0}));
}

TEST(NavMesh, LeavesOutTheRoofOfASealedLevelOnly) {
  const std::vector<Vec3> spawn{{0, 0, 0}};
  const Box crate{{64, 64, 0}, {192, 192, 64}};
  const Baked sealed(floor_with(256, {crate, {{-256, -256, 200}, {256, 256, 216}}}),
                     {.landmarks = spawn});
  EXPECT_FALSE(sealed.covers({0, 0, 216}));
  EXPECT_TRUE(sealed.covers({128, 128, 64}));
  EXPECT_EQ(sealed.mesh.island_count(), 2);

  const Baked shed(floor_with(400, {{{-64, -64, 200}, {64, 64, 216}}}), {.landmarks = spawn});
  EXPECT_TRUE(shed.covers({0, 0, 216}));
  EXPECT_TRUE(shed.covers({300, 300, 0}));
}

TEST(NavMesh, CropsAHugeLevelRoundItsLandmarks) {
  const std::vector<Vec3> spawn{{40000, 40000, 0}};
  const Baked baked(floor_with(world_extent, {{{40100, 40100, 0}, {40200, 40200, 100}}}),
                    {.landmarks = spawn});
  EXPECT_TRUE(baked.mesh.is_cropped());
  EXPECT_TRUE(baked.connects({40000, 40000, 0}, {25000, 40000, 0}));
  EXPECT_FALSE(baked.covers({40150, 40150, 0}));
  EXPECT_FALSE(baked.covers({-40000, -40000, 0}));
}

TEST(NavMesh, CopesWithATileTallerThanRecastCounts) {
  const Baked baked(floor_with(200, {{{-200, -200, 20000}, {200, 200, 20016}}}));
  EXPECT_TRUE(baked.covers({0, 0, 0}));
  EXPECT_TRUE(baked.covers({0, 0, 20016}));
}

TEST(NavMesh, LeavesOutATileTooDeepInSolids) {
  Geometry geometry = floor_with(1000);
  for (int shelf = 0; shelf < 300; ++shelf) {
    const auto z = static_cast<float>(100 + 4 * shelf);
    geometry.solids.push_back({{{100, 100, z}, {900, 900, z + 1}}});
  }
  const Baked baked(geometry);
  EXPECT_TRUE(baked.mesh.is_cropped());
  EXPECT_FALSE(baked.covers({500, 500, 0}));
  EXPECT_TRUE(baked.covers({-500, -500, 0}));
}

TEST(NavMesh, KeepsTheGroundUnderMoreStoreysThanRecastCounts) {
  Geometry geometry = floor_with(300);
  for (int storey = 1; storey <= 300; ++storey) {
    const auto z = static_cast<float>(100 * storey);
    geometry.solids.push_back({{{100, 100, z}, {180, 180, z + 8}}});
  }
  EXPECT_TRUE(Baked(geometry).covers({140, 140, 0}));
}

TEST(NavMesh, IsTheSameEveryTime) {
  const World world(floor_with_door(1100));
  const auto first = nav::NavMesh(world).polygons();
  for (int again = 0; again < 3; ++again) EXPECT_EQ(nav::NavMesh(world).polygons(), first);
}

TEST(NavQuery, FindsTheWayThroughADoor) {
  Baked baked(floor_with_door(400));
  const nav::NavPoint from = baked.at({-200, 300, 0});
  const nav::NavPoint to = baked.at({200, 300, 0});
  EXPECT_FALSE(baked.query.reaches_directly(from, to));
  nav::Path path;
  ASSERT_EQ(baked.query.find_path(from, to, path), nav::PathResult::complete);
  EXPECT_LT(std::abs(path.corners.front().y), 32);
  EXPECT_EQ(path.corners.back(), to.position);

  EXPECT_FALSE(baked.query.follow(baked.at({-300, -300, 0}), to, path));
  ASSERT_TRUE(baked.query.follow(baked.at({210, 310, 0}), to, path));
  EXPECT_EQ(path.corners, std::vector{to.position});
}

TEST(NavQuery, SaysWhenAPathIsPartial) {
  Baked baked(floor_with(400, {{{-8, -400, 0}, {8, 400, 128}}}));
  nav::Path path;
  EXPECT_EQ(baked.query.find_path(baked.at({-200, 0, 0}), baked.at({200, 0, 0}), path),
            nav::PathResult::partial);
  EXPECT_LT(path.corners.back().x, -8);
}

TEST(NavQuery, DoesNotTakeTheFloorBelowForTheGoal) {
  const Baked baked(floor_with(400, {{{100, 100, 100}, {300, 300, 116}}}));
  EXPECT_TRUE(baked.query.reaches_directly(baked.at({-90, -70, 0}), baked.at({200, 200, 0})));
  EXPECT_FALSE(baked.query.reaches_directly(baked.at({-90, -70, 0}), baked.at({200, 200, 116})));
}

TEST(NavQuery, StopsAtWalls) {
  const Baked baked(floor_with_door(400));
  const nav::NavPoint from = baked.at({-40, 200, 0});
  EXPECT_EQ(baked.query.slide(from, {40, 220, 0}).position, (Vec3{-24, 220, 0}));
  EXPECT_NEAR(baked.query.cast(from, {40, 220, 0}).position.y, 204, 0.01);
}

TEST(NavQuery, LocatesNothingForWildPoints) {
  const Baked baked(floor_with(100));
  for (const float wild : {1e30F, std::numeric_limits<float>::quiet_NaN()}) {
    EXPECT_FALSE(baked.query.locate({wild, 0, 0}, 50, 50));
  }
}

TEST(NavQuery, DrawsRandomPlacesFromOneIsland) {
  const Baked baked(floor_with(400, {{{100, -400, 0}, {116, 400, 128}}}));
  Random random(1);
  Box spread;
  for (int draw = 0; draw < 200; ++draw) {
    const Vec3 position = baked.query.random_place(0, random).position;
    spread = spread.merged({position, position});
  }
  EXPECT_LT(spread.max.x, 100);
  EXPECT_GT(spread.size().x, 400);
  EXPECT_GT(spread.size().y, 700);
}

}  // namespace
}  // namespace tallyho::test
