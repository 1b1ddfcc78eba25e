// The plan of a level, as the live view and `check` draw it.
#include <cmath>

#include <gmock/gmock.h>

#include "shared/map_svg/features.hpp"
#include "shared/map_svg/map_svg.hpp"

namespace tallyho::map_svg {
namespace {

using testing::HasSubstr;
using testing::Not;

/// Rough hills, 20 units to a cell.
Geometry terrain(std::uint32_t cells) {
  Geometry geometry;
  for (std::uint32_t row = 0; row <= cells; ++row) {
    for (std::uint32_t column = 0; column <= cells; ++column) {
      const auto x = static_cast<float>(20 * column);
      const auto y = static_cast<float>(20 * row);
      geometry.mesh.vertices.push_back({x, y, 90 * std::sin(x / 300) + 4 * std::sin(x * y)});
      if (row == cells || column == cells) continue;
      const std::uint32_t at = row * (cells + 1) + column;
      geometry.mesh.triangles.push_back({at, at + 1, at + cells + 1});
      geometry.mesh.triangles.push_back({at + 1, at + cells + 2, at + cells + 1});
    }
  }
  return geometry;
}

TEST(Plan, HasEachTriangleOfASmallMeshAsAFloor) {
  const std::vector<Feature> features = find_features(World(terrain(4)), {}, {});
  EXPECT_EQ(std::ranges::count(features, Feature::Kind::floor, &Feature::kind), 32);
}

TEST(Plan, OfADenseTerrainCoversItAndItsLakeInABoundedSize) {
  Geometry geometry = terrain(130);
  ASSERT_GT(geometry.mesh.triangles.size(), max_feature_triangles);
  geometry.liquids.push_back({{{{0, 0, -200}, {2600, 2600, -50}}}});
  geometry.solids.push_back({{{-77, -77, -300}, {2777, 2777, -290}}});
  const MapSvg plan = draw_plan(World(geometry), {});
  EXPECT_LT(plan.svg.find("2777 2777"), plan.svg.find("crispEdges")) << "a floor under it hides it";
  EXPECT_TRUE(plan.frame.contains({0, 0, -80}) && plan.frame.contains({2600, 2600, 80}));
  EXPECT_TRUE(plan.uses[index_of(Mark::water)]);
  EXPECT_GT(plan.svg.size(), 20'000U);
  EXPECT_LT(plan.svg.size(), 700'000U);
}

TEST(Plan, ShowsLiquidsLaddersAndMoversButNotClip) {
  Geometry geometry{.solids = {{{{0, 0, -8}, {500, 500, 0}}},
                               {{{111, 111, 0}, {122, 122, 90}}, {}, stops_movement}}};
  geometry.liquids = {{{{{0, 0, 0}, {50, 50, 9}}}, Medium::slime}};
  geometry.ladders = {{{{60, 0, 0}, {90, 2, 90}}}};
  geometry.actuators = {{.kind = ActuatorKind::lift}};
  geometry.movers = {{.solids = {{{{300, 300, 0}, {333, 333, 8}}}}, .path = {{0, {100, 0, 0}}}}};
  const World world(geometry);
  const MapSvg plan = draw_plan(world, {});
  for (const Mark mark : {Mark::slime, Mark::ladder, Mark::lift})
    EXPECT_TRUE(plan.uses[index_of(mark)]) << name_of(mark);
  EXPECT_THAT(plan.svg, HasSubstr("433 333"));
  EXPECT_THAT(plan.svg, Not(HasSubstr("122 122")));
  EXPECT_THAT(draw_plan(world, {.with_movers = false}).svg, Not(HasSubstr("433 333")));
}

}  // namespace
}  // namespace tallyho::map_svg
