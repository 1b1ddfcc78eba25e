#include <csignal>

#include "server/level/load.hpp"
#include "shared/input_script/input_script.hpp"
#include "shared/sim/movement/step.hpp"
#include "tests/tools/tools.hpp"

namespace tallyho::test {
namespace {

struct ReplayCommand : testing::Test {
  TempFolder folder;
  std::string script =
      folder.write("hop.csv", "ticks,forward,yaw,buttons\n16,1,90,\n1,1,90,jump\n16,1,90,\n");
  std::string report = folder.file("report.html");
  ServerProcess server{{"--set", markup_for_a_name}};
};

TEST_F(ReplayCommand, TheFirstExamplePassesAndListsItsAbilities) {
  const auto result =
      result_of(server.client({"replay", project_file("client-stub/examples/first.csv")}));
  EXPECT_GT(result.at("ticks_compared"), 0);
  EXPECT_EQ(result.at("mispredictions"), 0);
  EXPECT_TRUE(result.at("corrections").is_number());
  EXPECT_EQ(result.at("max_error"), 0);
  EXPECT_TRUE(result.at("first_mismatch").is_null());
  EXPECT_EQ(result.at("abilities").size(), 2);
  EXPECT_EQ(result.at("abilities").at("jump"), 1);
  EXPECT_GT(result.at("abilities").at("rifle"), 1);
}

TEST_F(ReplayCommand, AChangedSettingFailsAndIsMarkedInTheReport) {
  const Outcome outcome =
      server.client({"replay", script, "--set", "movement.speed=321", "--report", report});
  const auto result = result_of(outcome, 1);
  EXPECT_GT(result.at("mispredictions"), 0);
  EXPECT_GT(result.at("max_error"), 0);
  const auto& mismatch = result.at("first_mismatch");
  EXPECT_GE(mismatch.at("tick"), 1);
  EXPECT_NE(mismatch.at("predicted"), mismatch.at("actual"));
  const std::string field = mismatch.at("field");
  EXPECT_TRUE(holds(outcome.err, field));

  const std::string html = read_report(report);
  EXPECT_TRUE(holds(html, ">failed<"));
  EXPECT_TRUE(holds(html, " misprediction</span>"));
  EXPECT_TRUE(holds(html, "<td>misprediction</td><td>" + field));
}

TEST_F(ReplayCommand, TheReportShowsThePathAndTheCap) {
  result_of(server.client({"replay", script, "--report", report}));
  const std::string html = read_report(report);
  for (const char* part : {">passed<", "<h2>Path", "scale(1 -1)", " predicted<", " cap<"})
    EXPECT_TRUE(holds(html, part)) << part;
  EXPECT_FALSE(holds(html, " misprediction</span>"));
}

TEST_F(ReplayCommand, ABlastIsACorrectionAndIsListedWithItsCause) {
  script = folder.write("blast.csv", "ticks,pitch,buttons\n1,90,special\n150,90,\n");
  const auto result = result_of(server.client({"replay", script, "--report", report}));
  EXPECT_GT(result.at("corrections"), 0);
  const std::string html = read_report(report);
  EXPECT_TRUE(holds(html, " correction</span>"));
  EXPECT_TRUE(holds(html, "<td>correction: " + result.at("corrections_by_cause").begin().key()));
}

TEST_F(ReplayCommand, BadInputIsRefusedBeforeJoining) {
  expect_error(server.client({"replay", folder.write("bad.csv", "ticks,yaw\n1,north\n")}), 2,
               "bad.csv:2: yaw");
  expect_error(server.client({"replay", folder.file("absent.csv")}), 2, "absent.csv");
  expect_error(server.client({"replay", script, "--set", "movement.sped=1"}), 2, "movement.speed");
  expect_error(server.client({"replay", script, "--loss", "101"}), 2, "--loss");
  expect_error(server.client({"replay", script, "--report", folder.file("absent/r.html")}), 2,
               "absent/r.html: cannot be written");
  expect_error(server.client({"replay", script, "--report", folder.path()}), 2, "directory");
  expect_error(server.client({"replay", script, "--report", script}), 2, "replace the input");
  EXPECT_FALSE(holds(server.stop().err, "Connect"));
}

TEST_F(ReplayCommand, SwappedPathsLeaveTheInputFileAsItWas) {
  const std::string input = read_file(script, mebibyte);
  expect_error(server.client({"replay", report, "--report", script}), 2, "report.html");
  EXPECT_EQ(read_file(script, mebibyte), input);
}

TEST_F(ReplayCommand, OneThatIsInterruptedDoesNotPass) {
  Process replay(server.client_command({"replay", folder.write("long.csv", "ticks\n64000\n")}));
  ASSERT_TRUE(server.logs("Join"));
  replay.signal(SIGINT);
  const Outcome outcome = replay.finish();
  result_of(outcome, 1);
  EXPECT_TRUE(holds(outcome.err, "stopped after"));
}

TEST(Tour, FiresEveryAbilityOfEachClassFromEverySpawnPointOfTheFarm) {
  const std::string file = project_file("client-stub/examples/tour.csv");
  const std::vector<Input> tour = parse_input_script(read_text_file(file, mebibyte), file);
  EXPECT_EQ(tour.size(), 30 * 64);
  const level::Level farm = level::load_level("farm");
  const World world(farm.geometry);
  const SimSettings settings;
  for (const level::Spawn& spawn : farm.spawns) {
    for (const PlayerClass player_class : {PlayerClass::soldier, PlayerClass::medic}) {
      PlayerState state{.position = spawn.position, .player_class = player_class};
      AbilitySet fired{Ability::walk};
      int most_jumps = 0;
      for (const Input& input : tour) {
        const StepResult result = step(state, input, settings, world);
        state = result.state;
        most_jumps = std::max<int>(most_jumps, state.timers(Ability::jump).uses_spent);
        for (const Ability ability : settings.abilities.ids()) {
          if (result.fired.contains(ability)) fired.insert(ability);
        }
      }
      EXPECT_EQ(fired, settings.classes[player_class].abilities) << "line " << spawn.line;
      EXPECT_EQ(most_jumps, 3) << "line " << spawn.line;
    }
  }
}

}  // namespace
}  // namespace tallyho::test
