#include <algorithm>

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"
#include "tests/support/process.hpp"

namespace tallyho {
namespace {

using Json = nlohmann::ordered_json;
using Ticks = std::vector<Json>;

Ticks ticks_of(const test::Outcome& outcome) {
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  Ticks ticks;
  for (const auto line : split(outcome.out, "\n")) ticks.push_back(Json::parse(line));
  return ticks;
}

std::string example_file(const std::string& name) {
  return test::project_file("tests/scenarios/" + name);
}

Ticks run_example(const std::string& name) {
  const auto outcome = test::run("tallyho-server", {"simulate", example_file(name)});
  EXPECT_EQ(outcome.err, "");
  return ticks_of(outcome);
}

/// Runs `text` as s.toml, beside a copy of the yard.
test::Outcome simulate(const std::string& text) {
  const test::TempFolder folder;
  folder.write("yard.map", read_file(example_file("yard.map"), mebibyte));
  folder.write("bad.csv", "ticks,forward\n1,1\n1,fast\n");
  return test::run("tallyho-server", {"simulate", folder.write("s.toml", text)});
}

Json events_of(const Ticks& ticks, const std::string& type) {
  Json found = Json::array();
  for (const Json& tick : ticks) {
    for (const Json& event : tick["events"]) {
      if (event["type"] == type) found.push_back(event);
    }
  }
  return found;
}

std::string keys_of(const Json& object) {
  std::string keys;
  for (const auto& item : object.items()) keys += (keys.empty() ? "" : " ") + item.key();
  return keys;
}

const std::string head = "map = 'yard.map'\nseconds = 1\n";
const std::string ada = "[[player]]\nname = 'ada'\nposition = [0, 0, 0]\n";
const std::string one_of_each = ada +
                                "class = 'medic'\ninput = [{ticks = 1, buttons = ['special']}]\n"
                                "[[fox]]\nposition = [400, 0, 0]\n"
                                "[[chicken]]\nposition = [900, 0, 0]\n"
                                "[[chicken]]\nposition = [-300, 0, 0]\n";

TEST(Example, FieldMedic) {
  const Ticks ticks = run_example("field_medic.toml");
  const Json& end = ticks.at(127);
  EXPECT_EQ(end["players"][1]["health"], 70);
  EXPECT_EQ(end["players"][0]["first_aid_xp"], 50);
  EXPECT_EQ(end["players"][0]["first_aid_level"], 2);
  EXPECT_EQ(end["players"][0]["score"], 3);
  EXPECT_EQ(end["teams"].dump(), R"({"red":3,"blue":0})");
  EXPECT_EQ(events_of(ticks, "pack_credited").dump(),
            R"([{"type":"pack_credited","player":"ada","target":"bob","score":1}])");
}

TEST(Example, GrenadeJump) {
  const Json end = run_example("grenade_jump.toml").at(255)["players"][0];
  EXPECT_GT(end["position"][0], 608);
  EXPECT_LT(end["health"], 100);
}

TEST(Example, ChickenRun) {
  const Json end = run_example("chicken_run.toml").at(191);
  EXPECT_EQ(end["teams"]["red"], 5);
  EXPECT_EQ(end["chickens"].size(), 0U) << "none takes its place";
}

TEST(Example, TwoFoxes) {
  const Ticks ticks = run_example("two_foxes.toml");
  const Json& hunting = ticks.at(70);
  EXPECT_EQ(hunting["foxes"][0]["state"], "hunt");
  EXPECT_EQ(hunting["foxes"][0]["prey"], hunting["chickens"][0]["id"]);
  EXPECT_EQ(hunting["foxes"][1]["state"], "wander");
  EXPECT_EQ(events_of(ticks, "chicken_lost").dump(),
            R"([{"type":"chicken_lost","fox":2048,"chicken":4096}])");
}

TEST(Example, FastFarm) {
  const Json first = run_example("fast_farm.toml").at(0);
  EXPECT_NEAR(first["players"][0]["velocity"][1].get<double>(), 825, 0.01);
  EXPECT_EQ(first["events"].dump(), R"([{"type":"ability","player":"ada","ability":"jump"}])");
  EXPECT_EQ(first["foxes"].size() + first["chickens"].size(), 0U);
}

TEST(Simulate, PrintsOneLineOfTheStatedShapeForEachTick) {
  const Ticks ticks = ticks_of(simulate(head + one_of_each));
  ASSERT_EQ(ticks.size(), 64U);
  const Json& first = ticks[0];
  EXPECT_EQ(first["tick"], 1);
  EXPECT_EQ(keys_of(first),
            "tick teams players packs grenades chickens foxes movers events phase projectiles "
            "objects hud");
  EXPECT_EQ(
      keys_of(first["players"][0]),
      "name position velocity on_ground duck health charge score first_aid_xp "
      "first_aid_level medium ground_mover team class skills weapon loaded spare_ammo reloading");
  EXPECT_EQ(first["players"][0]["on_ground"], true);
  EXPECT_EQ(first["players"][0]["duck"], "standing");
  EXPECT_EQ(first["players"][0]["charge"], 0.75);
  EXPECT_EQ(keys_of(first["packs"][0]), "id position velocity");
  EXPECT_EQ(keys_of(first["foxes"][0]), "id position state prey");
  EXPECT_TRUE(first["foxes"][0]["prey"].is_null());
  EXPECT_EQ(keys_of(first["chickens"][0]), "id position");
  EXPECT_NEAR(first["chickens"][0]["position"][0].get<double>(), 900, 2);
  EXPECT_NEAR(first["chickens"][1]["position"][0].get<double>(), -300, 2);
  EXPECT_EQ(keys_of(first["events"][1]), "type player pack position velocity");
}

TEST(Simulate, SameSeedGivesTheSameBytes) {
  const std::string scene = "map = 'yard.map'\nseconds = 15\n" + one_of_each;
  const std::string first = simulate("seed = 5\n" + scene).out;
  EXPECT_FALSE(first.empty());
  EXPECT_TRUE(simulate("seed = 5\n" + scene).out == first);
  EXPECT_FALSE(simulate("seed = 6\n" + scene).out == first);
}

TEST(Simulate, AfterItsInputAPlayerPressesNothing) {
  const Ticks ticks = ticks_of(
      simulate(head + ada + "input = [{ticks = 8, forward = 1, yaw = 90, buttons = ['fire']}]"));
  EXPECT_EQ(events_of(ticks, "ability").size(), 1U);
  EXPECT_GT(ticks.at(63)["players"][0]["position"][1], 10);
  EXPECT_EQ(ticks.at(63)["players"][0]["velocity"], Json::parse("[0, 0, 0]"));
}

TEST(Simulate, LiftsAPlayerClearOfASlope) {
  const test::TempFolder folder;
  std::string map = read_file(example_file("yard.map"), mebibyte);
  const std::string flat = "( 1024 -1024 0 ) ( -1024 -1024 0 ) ( -1024 1024 0 )";
  map.replace(map.find(flat), flat.size(), "( 1024 -1024 512 ) ( 0 -1024 0 ) ( 0 1024 0 )");
  const Ticks ticks =
      ticks_of(simulate("map = '" + folder.write("slope.map", map) + "'\nseconds = 1\n" + ada));
  EXPECT_NEAR(ticks.at(0)["players"][0]["position"][2].get<double>(), 7.5, 0.1);
  EXPECT_EQ(ticks.at(0)["players"][0]["on_ground"], true);
}

TEST(Simulate, TakesTheServersConfigAndSaysWhatPlaysNoPart) {
  const auto outcome = simulate(head +
                                "[server]\ntick_rate = 20\n[net]\nsnapshot_rate = "
                                "10\n[animals]\nfoxes = 9\nfox_harmless_ms = 0\n");
  EXPECT_EQ(ticks_of(outcome).size(), 20U);
  EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 2) << outcome.err;
  EXPECT_NE(outcome.err.find("net.snapshot_rate has no effect"), std::string::npos);
  EXPECT_NE(outcome.err.find("animals.foxes has no effect"), std::string::npos);
}

TEST(Simulate, BadScenariosGetTheirFileLineAndCause) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"seconds = 1", "s.toml:1: scenario: 'map' is missing"},
      {"map = 'nowhere.map'\nseconds = 1", "s.toml:1: map: there is no file"},
      {"map = 'yard.map'\nseconds = nan", "s.toml:2: seconds: nan is outside"},
      {"map = 'yard.map'\nseconds = '2'", "s.toml:2: seconds: expected a number"},
      {head + "sead = 1", "s.toml:3: scenario: unknown key 'sead'; did you mean 'seed'?"},
      {head + "seed = 1.5", "s.toml:3: seed: expected a whole number"},
      {head + "Seconds = 2", "it is given twice"},
      {head + "[[player]\n", "s.toml:3: "},
      {head + "[movement]\nsped = 1", "s.toml:4: unknown setting 'movement.sped'; did you mean"},
      {head + "[player]\nname = 'ada'", "s.toml:3: player: expected a list"},
      {head + "[fox]\nposition = [0, 0, 0]", "s.toml:3: fox: expected a list"},
      {head + "[[player]]\nname = 'ada'\nhealth = 5", "s.toml:3: player: 'position' is missing"},
      {head + ada + ada, "s.toml:7: name: 'ada' is taken"},
      {head + ada + "team = 'green'", "s.toml:6: team: 'green' is not one of"},
      {head + ada + "health = 101", "s.toml:6: health: 101 is outside 0 to 100"},
      {head + ada + "velocity = [1, 2]", "s.toml:6: velocity: expected three numbers"},
      {head + ada + "input = [{ticks = 0}]", "s.toml:6: ticks: 0 is outside"},
      {head + ada + "input = [{ticks = 1, forward = 2}]",
       "s.toml:6: forward: 2 is outside -1 to 1"},
      {head + ada + "input = [{ticks = 1, buttons = ['hop']}]", "s.toml:6: buttons: 'hop'"},
      {head + ada + "input = 'bad.csv'", "bad.csv:3: forward"},
      {head + "[[player]]\nname = 'ada'\nposition = [0, 0, -8]",
       "s.toml:5: player 'ada' is inside a solid"},
      {head + "[[player]]\nname = 'ada'\nposition = [590, 0, 0]",
       "s.toml:5: player 'ada' is inside a solid"},
      {head + "[[fox]]\nposition = [5000, 0, 0]",
       "s.toml:4: the fox at (5000, 0, 0) is off the navmesh"},
  };
  for (const auto& [text, message] : cases) {
    const auto outcome = simulate(text);
    EXPECT_EQ(outcome.exit_code, 2) << text;
    EXPECT_EQ(outcome.out, "");
    EXPECT_NE(outcome.err.find(message), std::string::npos) << outcome.err << "lacks: " << message;
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
}

}  // namespace
}  // namespace tallyho
