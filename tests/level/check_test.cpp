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
  EXPECT_GT(report["download_bytes"].get<int>(), 100);
  EXPECT_EQ(report["coops"].size(), 2U);
  EXPECT_EQ(report["coops"][0]["placed"], true);
  EXPECT_GT(report["placed"]["chickens"].get<int>(), 0);
  for (const char* key : {"nav_polygons", "download_bytes", "coops", "placed"}) report.erase(key);
  EXPECT_EQ(report.dump(),
            R"({"bounds":[[-1024.0,-1024.0,-16.0],[1024.0,1024.0,0.0]],"brushes":2,)"
            R"("dialect":"Quake","ignored":{"func_rotating":1},"items":0,"ladders":0,"liquids":0,)"
            R"("movers":0,"patches":0,"refusal":null,"spawns":1,"triangles":0,)"
            R"("unreachable":[],"warnings":[")" +
                map + R"(:11: func_rotating rotates, which no brush can here, and is left out"]})");
}

TEST(CheckCommand, SaysWhatMovesWhatItIgnoredAndWhatItPlaced) {
  const test::TempFolder folder;
  const test::Outcome outcome = check({folder.write(
      "yard.map", yard_text() + point_text("info_player_start", {-500, 0, 24}) +
                      volume_text("trigger_coup", "") + entity_text("weapon_railgun") +
                      volume_text("func_bobbing", "") + volume_text("func_water", ""))});
  for (const char* part : {"bobbing 1", "water 1", "trigger_coup 1, weapon_railgun 1",
                           "did you mean trigger_coop?", "the red coop at (", " kB"}) {
    EXPECT_TRUE(mentions(outcome.out, part));
  }
  EXPECT_FALSE(mentions(outcome.out, "refuse"));
}

TEST(CheckCommand, TellsTheLevelsOwnCoopsFromThoseThatItPlaced) {
  const auto report = nlohmann::json::parse(check({"farm", "--json"}).out);
  EXPECT_EQ(
      report["coops"][0].dump(),
      R"({"bounds":[[-1968.0,-144.0,0.0],[-1728.0,144.0,112.0]],"placed":false,"team":"red"})");
  EXPECT_EQ(report["placed"].dump(), R"({"chickens":0,"dens":0,"foxes":0})");
  EXPECT_EQ(report["ignored"].dump(), "{}");
  EXPECT_EQ(report["movers"], 3);
  EXPECT_EQ(report["liquids"], 2);
  EXPECT_EQ(report["ladders"], 2);
}

TEST(CheckCommand, NamesACoopThatCannotBeReached) {
  const test::TempFolder folder;
  std::string vault = box_text({{0, 0, 99}, {216, 216, 115}});
  for (const float at : {0.0F, 200.0F})
    vault +=
        box_text({{at, 0, 0}, {at + 16, 216, 99}}) + box_text({{0, at, 0}, {216, at + 16, 99}});
  const std::string map = folder.write(
      "sealed.map",
      yard_text() + volume_text("trigger_coop", "'team' 'red'", {{32, 32, 0}, {184, 184, 90}}) +
          entity_text("func_wall", "", vault) + point_text("info_player_start", {-500, 0, 24}));
  const auto report = nlohmann::json::parse(check({map, "--json"}).out);
  ASSERT_EQ(report["unreachable"].size(), 1U) << report;
  EXPECT_EQ(report["unreachable"][0]["kind"], "coop");
  EXPECT_TRUE(mentions(report["warnings"].back(), "sealed.map:10: "));
}

TEST(CheckCommand, SaysThatServeWouldRefuseAnUnplayableLevel) {
  const test::TempFolder folder;
  const std::string map = folder.write("void.map", entity_text("worldspawn"));
  const test::Outcome outcome = check({map});
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_TRUE(mentions(outcome.out, "no spawn point"));
  EXPECT_TRUE(mentions(outcome.out, "serve would refuse this level"));
  EXPECT_EQ(nlohmann::json::parse(check({map, "--json"}).out)["refusal"],
            map + ": the level has no walkable ground");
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
