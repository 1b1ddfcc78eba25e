#include "server/level/picture.hpp"

#include <algorithm>
#include <set>

#include "shared/map_svg/features.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::level {
namespace {

using map_svg::Feature;

std::vector<Feature> features_of(const Level& level) {
  std::vector<Vec3> footholds(level.spawns.size());
  std::ranges::transform(level.spawns, footholds.begin(), &Spawn::position);
  return map_svg::find_features(World(level.geometry), footholds, hazards_of(level.geometry));
}

/// Of the features that start south of `north`.
std::set<double> heights_of(Feature::Kind kind, const Level& level, double north = world_extent) {
  std::set<double> heights;
  for (const Feature& feature : features_of(level)) {
    if (feature.kind == kind && feature.points.at(0).y < north) heights.insert(feature.height);
  }
  return heights;
}

TEST(Picture, ShowsTheFarmsFloorsAndLoftButNotItsRoofOrSky) {
  const Level farm = load_level("farm");
  constexpr double lookout = 1136;
  EXPECT_EQ(heights_of(Feature::Kind::upper_floor, farm, lookout), std::set{128.0});
  EXPECT_TRUE(heights_of(Feature::Kind::upper_floor, farm).contains(256));
  const std::set<double> floors = heights_of(Feature::Kind::floor, farm, lookout);
  EXPECT_TRUE(floors.contains(0) && floors.contains(192));
  EXPECT_FALSE(floors.contains(256) || floors.contains(1056));
}

TEST(Picture, LeavesDoorwaysOpen) {
  const Level farm = load_level("farm");
  const std::vector<Feature> features = features_of(farm);
  const auto has_wall_at = [&](Vec3 spot) {
    return std::ranges::any_of(features, [&](const Feature& feature) {
      const Vec3 a = horizontal(to_float(feature.points[0]));
      const Vec3 b = horizontal(to_float(feature.points[1]));
      return feature.kind == Feature::Kind::wall &&
             Box{a, a}.merged({b, b}).grown(1).contains(spot);
    });
  };
  EXPECT_TRUE(has_wall_at({200, -384, 0}));
  EXPECT_FALSE(has_wall_at({0, -384, 0}));
}

TEST(Picture, TheLegendListsOnlyWhatIsThereAndTheNameStaysText) {
  Level level = yard_with(entity_text("info_fox"));
  level.name = "<b>&";
  const std::string svg = draw_picture(level, World(level.geometry));
  EXPECT_TRUE(mentions(svg, ">Fox<"));
  EXPECT_FALSE(mentions(svg, ">Chicken<"));
  EXPECT_TRUE(mentions(svg, "&lt;b&gt;&amp;"));
  EXPECT_FALSE(mentions(svg, "<b>"));
}

TEST(Picture, TheBarePlanIsInWorldCoordinates) {
  const Level level = parse_level(entity_text("worldspawn", "", box_text(crate)), "crate.map");
  const std::string svg = draw_picture(level, World(level.geometry), PictureStyle::bare);
  EXPECT_TRUE(mentions(svg, R"(viewBox="-32 -64 128 96")"));
  EXPECT_FALSE(mentions(svg, "<text"));
}

TEST(Picture, ALevelWithNothingInItCanBeDrawn) {
  const Level level = parse_level(entity_text("worldspawn"), "void.map");
  const std::string svg = draw_picture(level, World(level.geometry));
  EXPECT_TRUE(svg.ends_with("</svg>\n"));
  EXPECT_FALSE(mentions(svg, "nan"));
}

}  // namespace
}  // namespace tallyho::level
