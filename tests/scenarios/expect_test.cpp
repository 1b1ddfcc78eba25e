#include <gmock/gmock.h>

#include "shared/util/io/file.hpp"
#include "tests/support/files.hpp"
#include "tests/support/process.hpp"

namespace tallyho {
namespace {

using testing::HasSubstr;

/// Ada shoots Bob once, and says something, under a script that is in a folder beside the scenario.
test::Outcome run_expecting(const std::string& expectations, const std::string& script = "") {
  const test::TempFolder folder;
  folder.write("yard.map", read_file(test::project_file("tests/scenarios/yard.map"), mebibyte));
  folder.write("mode.lua", script);
  const std::string scenario = folder.write("s.toml", R"(map = "yard.map"
seconds = 1
match.mode = "mode.lua"
player = [{ name = "ada", team = "red", position = [0, 0, 0], input = [{ ticks = 8 }, { ticks = 1, buttons = ["fire"], say = "/hi" }] }, { name = "bob", team = "blue", position = [100, 0, 0] }]
)" + expectations);
  return test::run("tallyho-server", {"simulate", "--quiet", scenario});
}

TEST(Expect, ThoseThatAreMetPassInSilence) {
  const test::Outcome outcome = run_expecting(
      R"(expect = [
    { value = "players.bob.health", is = 85 },
    { value = "players.bob.health", seconds = 0.1, is = 100 },
    { value = "players.1.position.x", at_least = 99, at_most = 101 },
    { value = "hud.greeting.text", is = "ada" },
    { value = "objects.count", is = 0 },
    { value = "players.ada.on_ground", is = true },
    { event = { type = "damaged", target = "bob", weapon = "rifle" }, is = 1 },
    { event = "killed", at_most = 0 }])",
      "tallyho.command('hi', function(p) tallyho.hud('greeting', { text = p.name }) end)");
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_EQ(outcome.out + outcome.err, "");
}

TEST(Expect, EachThatIsNotMetIsNamedWithItsLineAndWhatWasFound) {
  const test::Outcome outcome = run_expecting(R"(expect = [
    { value = "players.bob.health", at_most = 50 },
    { value = "players.cyd.health", is = 1 },
    { value = "players.bob.name", at_least = 1 },
    { event = "killed" }])");
  EXPECT_EQ(outcome.exit_code, 1);
  for (const char* line :
       {"s.toml:6: at tick 64, players.bob.health is 85, but should be at most 50",
        "s.toml:7: at tick 64, 'players.cyd.health' has no 'cyd'",
        "s.toml:8: ", R"(s.toml:9: at tick 64, the count of {"type":"killed"} is 0)"}) {
    EXPECT_THAT(outcome.err, HasSubstr(line));
  }
}

TEST(Expect, AScriptThatFailsFailsOnlyAScenarioThatIsATest) {
  const std::string script = "tallyho.command('hi', function() error('oops') end)";
  const test::Outcome plain = run_expecting("", script);
  EXPECT_EQ(plain.exit_code, 0);
  EXPECT_THAT(plain.err, HasSubstr("mode.lua:1: oops"));
  EXPECT_EQ(run_expecting(R"(expect = [{ event = "damaged" }])", script).exit_code, 1);
}

TEST(Expect, OneThatCouldNeverFailIsRefused) {
  for (const char* bad : {R"(value = "tick")", R"(value = "tick", is = 1, seconds = 2)",
                          R"(event = "kiled", at_most = 0)", "is = 1"}) {
    const test::Outcome outcome = run_expecting(std::string("expect = [{ ") + bad + " }]");
    EXPECT_EQ(outcome.exit_code, 2) << bad;
    EXPECT_THAT(outcome.err, HasSubstr("s.toml:5: "));
  }
}

}  // namespace
}  // namespace tallyho
