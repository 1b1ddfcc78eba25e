#include <nlohmann/json.hpp>

#include "shared/util/io/file.hpp"
#include "tests/level/map_text.hpp"
#include "tests/support/process.hpp"

namespace tallyho::level {
namespace {

test::Outcome check(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "check");
  return test::run("tallyho-server", std::move(arguments));
}

TEST(CheckCommand, ReportsAsJson) {
  const test::TempFolder folder;
  const std::string map =
      folder.write("yard.map", yard_text() + entity_text("info_player_start", "'origin' '0 0 24'") +
                                   entity_text("func_rotating", "", box_text(crate)));
  const test::Outcome outcome = check({map, "--json"});
  ASSERT_EQ(outcome.exit_code, 0) << outcome.err;
  auto report = nlohmann::json::parse(outcome.out);
  EXPECT_GT(report["nav_polygons"].get<int>(), 0);
  report.erase("nav_polygons");
  EXPECT_EQ(report.dump(),
            R"({"bounds":[[-1024.0,-1024.0,-16.0],[1024.0,1024.0,0.0]],"brushes":2,"patches":0,)"
            R"("spawns":1,"triangles":0,"warnings":[")" +
                map + R"(:11: func_rotating rotates, which no brush can here, and is left out"]})");
}

TEST(CheckCommand, AnUnplayableLevelOnlyGetsWarnings) {
  const test::TempFolder folder;
  const test::Outcome outcome = check({folder.write("void.map", entity_text("worldspawn"))});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_TRUE(mentions(outcome.out, "no spawn point"));
  EXPECT_TRUE(mentions(outcome.out, "no walkable ground"));
}

TEST(CheckCommand, SummarisesAndDrawsTheFarm) {
  const test::TempFolder folder;
  const test::Outcome outcome = check({"farm", "--image", folder.file("farm.svg")});
  EXPECT_TRUE(mentions(outcome.out, "red 24, blue 24"));
  EXPECT_FALSE(mentions(outcome.out, "warning"));
  EXPECT_TRUE(read_file(folder.file("farm.svg"), mebibyte) ==
              read_file(test::project_file("docs/images/farm.svg"), mebibyte))
      << "Redraw it: tallyho-server check farm --image docs/images/farm.svg";
}

TEST(CheckCommand, SettingsReachTheLoader) {
  const test::TempFolder folder;
  const std::string map = folder.write(
      "low.map", yard_text() + entity_text("info_player_start", "'origin' '8 8 24'") +
                     entity_text("func_wall", "", box_text({{0, 0, 60}, {64, 64, 200}})));
  EXPECT_TRUE(mentions(check({map, "--set", "movement.hull_height=72"}).out, "no room to stand"));
}

TEST(CheckCommand, BadInputGetsOneMessageAndExitCode2) {
  const test::TempFolder folder;
  const test::Outcome broken = check({folder.write("bad.map", "{\n{\n( x"), "--json"});
  EXPECT_EQ(broken.exit_code, 2);
  EXPECT_EQ(broken.out, "");
  EXPECT_TRUE(mentions(broken.err, "bad.map:3: expected a number"));

  const test::Outcome misspelt = check({"farm", "--set", "level.gltf_scal=1"});
  EXPECT_EQ(misspelt.exit_code, 2);
  EXPECT_TRUE(mentions(misspelt.err, "level.gltf_scale"));
}

}  // namespace
}  // namespace tallyho::level
