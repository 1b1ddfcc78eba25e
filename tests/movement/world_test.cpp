#include <algorithm>
#include <thread>

#include <gtest/gtest.h>

#include "shared/sim/collision/brush_builder.hpp"
#include "shared/sim/collision/brush_cache.hpp"
#include "shared/sim/collision/clip.hpp"
#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

constexpr Box player_box{{-15, -15, 0}, {15, 15, 56}};

Vec3 random_point(Random& random, float radius) {
  return {random.between(-radius, radius), random.between(-radius, radius),
          random.between(-radius, radius)};
}

/// Boxes and triangles, strewn about `centre`.
Geometry clutter(Vec3 centre) {
  Random random(7);
  Geometry geometry;
  for (int i = 0; i < 150; ++i) {
    const Vec3 spot = centre + random_point(random, 600);
    const auto corner = [&] { return to_double(spot + random_point(random, 150)); };
    geometry.solids.push_back(make_triangle_brush(corner(), corner(), corner()).value());
    geometry.solids.push_back(block(spot, spot + Vec3{64, 32, 16}));
  }
  return geometry;
}

bool same_trace(const Trace& a, const Trace& b) {
  return a.fraction == b.fraction && a.end == b.end && a.normal == b.normal &&
         a.started_solid == b.started_solid;
}

TEST(World, ASweepStopsASkinShortOfTheSurface) {
  const World world({{block({100, -50, 0}, {120, 50, 100})}});
  const Trace trace = world.sweep(player_box, {0, 0, 10}, {200, 0, 10});
  EXPECT_EQ(trace.end, (Vec3{85 - skin, 0, 10}));
  EXPECT_EQ(trace.normal, (Vec3{-1, 0, 0}));
  EXPECT_FLOAT_EQ(trace.fraction, (85 - skin) / 200);
  EXPECT_FALSE(world.sweep(player_box, {0, 66, 10}, {200, 66, 10}).hit());
}

TEST(World, TouchingIsNotBeingInside) {
  const World world(yard());
  EXPECT_FALSE(world.is_solid(player_box, {}));
  EXPECT_FALSE(world.sweep(player_box, {}, {100, 0, 0}).hit());
  EXPECT_TRUE(world.is_solid(player_box, {0, 0, -0.001F}));
  EXPECT_FALSE(overlaps(ground(), player_box));
  EXPECT_TRUE(overlaps(ground(), player_box.moved({0, 0, -1})));
}

TEST(World, ASweepFromInsideGoesNowhere) {
  const Trace trace = World(yard()).sweep(player_box, {0, 0, -1}, {0, 0, 100});
  EXPECT_TRUE(trace.started_solid);
  EXPECT_EQ(trace.fraction, 0);
  EXPECT_EQ(trace.end, (Vec3{0, 0, -1}));
}

TEST(World, AnEmptyOneStopsNothing) {
  const World world({});
  EXPECT_EQ(world.ray({}, {1, 2, 3}).end, (Vec3{1, 2, 3}));
  EXPECT_TRUE(world.in_sight({}, {1, 2, 3}));
  EXPECT_FALSE(world.is_solid(player_box, {}));
}

TEST(World, ARayDoesNotSlipThroughTheSeamOfAWall) {
  const World world({{block({100, -50, 0}, {120, 0, 50}), block({100, 0, 0}, {120, 50, 50}),
                      block({100, -50, 50}, {120, 0, 99}), block({100, 0, 50}, {120, 50, 99})}});
  for (const Vec3 from : {Vec3{0, 0, 20}, Vec3{0, 20, 50}, Vec3{0, 0, 50}}) {
    EXPECT_FALSE(world.in_sight(from, from + Vec3{200, 0, 0}));
    EXPECT_EQ(world.ray(from, from + Vec3{200, 0, 0}).normal, (Vec3{-1, 0, 0}));
  }
}

TEST(World, AFallOntoASeamMeetsTheFloorNotTheSideOfTheNextBrush) {
  const World world({{block({0, -99, -9}, {99, 99, 0}), block({-99, -99, -9}, {0, 99, 0})}});
  EXPECT_EQ(world.sweep(player_box, {-15.01F, 0, 1}, {-15, 0, -4}).normal, up);
}

TEST(World, APointOnTheFloorIsInSight) {
  const World world({{block({-99, -99, -9}, {0, 99, 0}), block({0, -99, -9}, {99, 99, 0})}});
  EXPECT_TRUE(world.in_sight({-50, 0, 50}, {50, 0, 0}));
  EXPECT_TRUE(world.in_sight({-50, 0, 0}, {50, 0, 0}));
  EXPECT_FALSE(world.in_sight({-50, 0, 50}, {50, 0, -1}));
}

TEST(World, NeitherTheTreeNorTheOrderOfBrushesChangesAnAnswer) {
  for (const Vec3 centre : {Vec3{}, Vec3{60000, -32768, 32768}}) {
    const World world(clutter(centre));
    BrushCache brush_cache(world);
    Random random(1);
    int hits = 0;
    for (int i = 0; i < 2500; ++i) {
      const Box hull = i % 2 == 0 ? player_box : Box{};
      const Vec3 from = centre + random_point(random, 600);
      const Vec3 to = from + random_point(random, i % 3 == 0 ? 3000 : 40);
      Sweep backwards(hull, from, to);
      for (SolidId id = world.solids().size(); id-- > 0;) backwards.offer(world.solids(), id);
      const Trace expected = backwards.trace();
      hits += expected.hit() && !expected.started_solid;

      brush_cache.cover(hull.moved(from).grown(i % 5 == 0 ? 900 : 30));
      ASSERT_TRUE(same_trace(world.sweep(hull, from, to), expected)) << i;
      ASSERT_TRUE(same_trace(brush_cache.sweep(hull, from, to), expected)) << i;
      ASSERT_EQ(world.is_solid(hull, from), expected.started_solid) << i;
      ASSERT_EQ(brush_cache.is_solid(hull, expected.end), expected.started_solid) << i;
    }
    EXPECT_GT(hits, 300);
  }
}

TEST(World, ASuspectChangesNoAnswerAboutSight) {
  const World world(clutter({}));
  Random random(3);
  SolidId suspect = no_solid;
  int same_again = 0;
  for (int i = 0; i < 3000; ++i) {
    const Vec3 from = random_point(random, 600);
    const Vec3 to = random_point(random, 600);
    for (const Vec3 shift : {Vec3{}, Vec3{0, 0, 20}}) {
      const SolidId found = world.obstacle(from + shift, to + shift, suspect);
      ASSERT_EQ(found == no_solid, world.in_sight(from + shift, to + shift)) << i;
      if (found != no_solid && std::exchange(suspect, found) == found) ++same_again;
    }
  }
  EXPECT_GT(same_again, 300);
}

TEST(World, ThreadsMayShareOne) {
  const World world(clutter({}));
  const auto count_sightings = [&world](int& count) {
    Random random(2);
    for (int i = 0; i < 3000; ++i) count += world.in_sight({}, random_point(random, 900));
  };
  std::array<int, 3> counts{};
  count_sightings(counts[0]);
  std::thread other(count_sightings, std::ref(counts[1]));
  count_sightings(counts[2]);
  other.join();
  EXPECT_EQ(counts[1], counts[0]);
  EXPECT_EQ(counts[2], counts[0]);
}

TEST(World, ThousandsOfIdenticalBrushesAreNoTrouble) {
  Runner runner({std::vector<Brush>(20000, ground())}, {0, 0, 1});
  EXPECT_GT(runner.run_until_landed(), 0);
}

TEST(World, ThousandsOfNestedBrushesDoNotOverflowTheStack) {
  Geometry geometry;
  for (int i = 0; i < 100000; ++i) {
    // Their centres creep one way, so a split at the middle of the largest sheds only that one.
    const float reach = 1000 + static_cast<float>(i) / 2;
    const float centre = -static_cast<float>(i) / 16;
    geometry.solids.push_back({{{centre - reach, -1, -1}, {centre + reach, 1, 1}}});
  }
  EXPECT_TRUE(World(geometry).ray({0, 0, 100}, {0, 0, -100}).hit());
}

}  // namespace
}  // namespace tallyho::test
