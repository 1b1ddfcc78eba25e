#include <csignal>

#include <nlohmann/json.hpp>

#include "shared/input_script/input_script.hpp"
#include "shared/util/io/file.hpp"
#include "tests/record/recording_rig.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::record {
namespace {

using Json = nlohmann::json;
using test::Outcome;

constexpr const char* server = "tallyho-server";

Json json_from(std::vector<std::string> arguments) {
  arguments.emplace_back("--json");
  const Outcome outcome = test::run(server, std::move(arguments));
  EXPECT_EQ(outcome.exit_code, 0) << outcome.err;
  return Json::parse(outcome.out);
}

bool mentions(const std::string& text, std::string_view part) {
  return text.find(part) != std::string::npos;
}

TEST(RecordCommands, AServedMatchVerifiesAndInspectsWithoutItsMap) {
  const test::TempFolder folder;
  const std::string path = folder.file("match.rec");
  const std::string map =
      folder.write("yard.map", read_file(test::project_file("tests/scenarios/yard.map"), mebibyte));
  const std::string script = "ticks,forward,yaw,buttons\n20,1,33.3,\n1,-0.5,-170,jump+fire\n40,1\n";
  test::ServerProcess served(
      {"--map", map, "--record", path, "--set", "http.admin_token=a-long-and-secret-token"});
  served.client({"replay", folder.write("run.csv", script), "--name", "ada"});
  served.post("/api/v1/admin/say", R"({"text": "bedtime"})", "a-long-and-secret-token");
  EXPECT_EQ(served.stop().exit_code, 0);
  std::filesystem::remove(map);

  const Json result = json_from({"verify", path});
  EXPECT_EQ(result["verified"], true);
  EXPECT_EQ(result["same_build"], true);
  EXPECT_EQ(result["cut_off"], false);

  const Json report =
      json_from({"inspect", path, "--player", "ada", "--export", folder.file("ran.csv")});
  EXPECT_TRUE(mentions(report["players"][0]["account"], "key:"));
  EXPECT_TRUE(mentions(report["notes"].dump(), "bedtime"));
  EXPECT_FALSE(mentions(report.dump(), "a-long-and-secret-token"));
  const auto sent = parse_input_script(script, "run.csv");
  const auto ran = parse_input_script(read_file(folder.file("ran.csv"), mebibyte), "ran.csv");
  // On a loaded machine the server may have had to make some up.
  if (report["players"][0]["missing_inputs"] == 0) {
    EXPECT_TRUE(std::search(ran.begin(), ran.end(), sent.begin(), sent.end()) != ran.end());
  }
}

TEST(RecordCommands, ShowThatAReturningAccountResumes) {
  const test::TempFolder folder;
  const std::string path = folder.file("match.rec");
  test::ServerProcess served({"--record", path, "--set", "net.resume_ms=600000"});
  const auto visit = [&](const char* name, const char* team, const char* script) {
    served.client({"replay", folder.write("run.csv", script), "--identity", folder.file("key"),
                   "--name", name, "--team", team});
  };
  visit("before", "blue", "ticks,forward\n16,1\n64,0\n");
  visit("after", "red", "ticks\n24\n");
  served.stop();

  const Json before = json_from({"inspect", path, "--player", "before"});
  const Json after = json_from({"inspect", path, "--player", "after"});
  EXPECT_EQ(after["players"][0]["team"], "blue");
  EXPECT_EQ(after["samples"].front()["position"], before["samples"].back()["position"]);
  EXPECT_EQ(json_from({"verify", path})["verified"], true);
}

TEST(RecordCommands, EveryMatchOfAKilledServerVerifies) {
  const test::TempFolder folder;
  test::ServerProcess served({"--record", folder.file("match.rec"), "--set",
                              "match.time_limit_ms=1500", "--set", "match.scoreboard_ms=0"});
  const test::Process bots(served.client_command({"bots", "--count", "4", "--seconds", "90"}));
  ASSERT_TRUE(served.logs("match-3.rec"));
  served.signal(SIGKILL);
  served.finish();

  const Json second_match = json_from({"verify", folder.file("match-2.rec")});
  EXPECT_GE(second_match["ticks"], 96);
  EXPECT_EQ(second_match["cut_off"], false);
  std::string last;
  for (int i = 3; std::filesystem::exists(folder.file("match-" + std::to_string(i) + ".rec"));
       ++i) {
    last = folder.file("match-" + std::to_string(i) + ".rec");
  }
  EXPECT_EQ(json_from({"verify", last})["cut_off"], true);
}

// Never replace this file: every later release must open it.
TEST(RecordCommands, InspectOpensFormatVersion1) {
  const std::string path = test::project_file("tests/record/version_1.rec");
  const Json whole = json_from({"inspect", path, "--player", "ada"});
  EXPECT_EQ(whole["map"], "yard");
  EXPECT_EQ(whole["start"], "2026-12-25T11:02:41.518Z");
  EXPECT_EQ(whole["cut_off"], false);
  EXPECT_EQ(whole["settings"]["movement.speed"], "320");
  EXPECT_EQ(whole["players"][0]["class"], "medic");
  EXPECT_EQ(whole["players"][0]["ticks"], 265);
  EXPECT_EQ(whole["players"][0]["missing_inputs"], 17);
  EXPECT_EQ(whole["notes"][0]["text"], "Admin: said \"last orders\"");
  EXPECT_EQ(whole["stalls"][0]["ms"], 997);
  EXPECT_EQ(whole["samples"][12], Json::parse(R"({
      "tick": 168, "offset": 2.625, "time": "2026-12-25T11:02:44.127Z",
      "position": [0, -355.933837890625, 41.5625], "velocity": [0, 320, -80], "life": "alive",
      "health": 102, "round_trip_ms": 69, "missing_inputs": 0, "late_ticks": 0})"));

  const test::TempFolder folder;
  const Outcome part = test::run(server, {"inspect", path, "--player", "ada", "--at", "3",
                                          "--around", "1", "--export", folder.file("ada.csv")});
  EXPECT_TRUE(mentions(part.out, "11:02:44.471  intervention: missing_input, for 17 ticks"));
  EXPECT_EQ(read_file(folder.file("ada.csv"), mebibyte),
            "ticks,forward,right,yaw,pitch,buttons\n13,1,0,90,0,\n1,1,0,90,0,jump\n"
            "32,1,0,45,0,fire\n17,0,0,45,0,\n66,1,0,45,0,fire\n");
}

/// Ada fires three times from one place: at Bo, wide of him, and at him behind a crate.
Bytes three_shots() {
  level::Level yard = yard_arena()->level;
  yard.geometry = yard_arena()->world.geometry();
  yard.geometry.solids.push_back({{{-20, 80, 0}, {20, 90, 200}}});
  RecordingRig rig;
  // One could stray nearer to a shot than Bo is.
  rig.settings.animals.foxes = 0;
  rig.start(game::prepare_arena(yard, rig.settings));
  rig.join(0, "ada");
  rig.join(1, "bo");
  const auto fire = [&](Vec3 target, float yaw) {
    rig.match->place(0, {0, 0, 1}, {}, 100);
    rig.match->place(1, target, {}, 100);
    std::array<game::UserCommand, 2> steps{{{.slot = 0}, {.slot = 1}}};
    for (int tick = 0; tick < second; ++tick) rig.match->step(steps);
    steps[0] = {.input = {.buttons = bit_of(Button::fire)},
                .rewind = 4 * game::rewind_steps_per_tick,
                .aim = Aim{from_degrees(yaw), 0}};
    rig.match->step(steps);
  };
  fire({-200, 0, 1}, 180);
  fire({200, 45, 1}, 0);
  fire({0, 200, 1}, 90);
  rig.recorder->note("last orders");
  rig.leave(1);
  rig.run(second);
  rig.stop();
  return bytes_of_file(rig.record.path);
}

void expect_three_shots(const std::string& path) {
  const Json report = json_from({"inspect", path, "--player", "ada"});
  EXPECT_EQ(report["notes"][0]["text"], "last orders");
  const Json& shots = report["shots"];
  ASSERT_GE(shots.size(), 3U);
  EXPECT_EQ(shots[0]["result"], "hit");
  EXPECT_EQ(shots[0]["rewind_ms"], 62.5);
  EXPECT_EQ(shots[0]["nearest"]["name"], "bo");
  EXPECT_EQ(shots[1]["result"], "miss");
  EXPECT_NEAR(shots[1]["nearest"]["missed_by"], 30, 0.5);
  EXPECT_EQ(shots[2]["result"], "blocked");
  EXPECT_EQ(shots[2]["yaw"], 90);

  const std::string text = test::run(server, {"inspect", path, "--player", "ada"}).out;
  for (const char* part : {"hit \"bo\", judged at", "miss by 30.0 of \"bo\"", "blocked at"})
    EXPECT_TRUE(mentions(text, part)) << text;
}

TEST(RecordCommands, InspectExplainsEachShot) {
  const test::TempFolder folder;
  expect_three_shots(folder.write("shots.rec", as_text(three_shots())));
}

// Never replace this file either.
TEST(RecordCommands, InspectOpensFormatVersion2) {
  expect_three_shots(test::project_file("tests/record/version_2.rec"));
}

TEST(RecordCommands, VerifyNamesTheTickAndTheOtherBuild) {
  const test::TempFolder folder;
  Tick tick = 0;
  const Bytes altered = rewritten(short_recording(), [&](Record& record) {
    auto* step = std::get_if<TickRecord>(&record);
    if (step != nullptr && ++tick == 96) step->commands[0].input.pitch += 1;
  });
  const Outcome outcome = test::run(server, {"verify", folder.write("a.rec", as_text(altered))});
  EXPECT_EQ(outcome.exit_code, 1);
  EXPECT_EQ(outcome.out,
            "differs: first at tick 96, 1.500 s into the match, at 2026-03-14T21:03:56.500Z\n");
  EXPECT_TRUE(mentions(outcome.err, "and the recording is from build")) << outcome.err;
}

TEST(RecordCommands, RefuseBadInputWithTheCause) {
  const test::TempFolder folder;
  const std::string junk = folder.write("junk.rec", "this is no recording at all");
  const std::string twins = folder.write("twins.rec", as_text(short_recording()));
  const std::vector<std::pair<std::vector<std::string>, std::string>> rows{
      {{"verify", junk}, junk + ": this is not a recording"},
      {{"inspect", junk}, junk + ": this is not a recording"},
      {{"verify", folder.file("absent")}, "cannot be read"},
      {{"inspect", twins, "--at", "teatime"}, "'teatime' is not a time"},
      {{"inspect", twins, "--at", "12:00"}, "is outside the recording"},
      {{"inspect", twins, "--player", "playr"}, "did you mean 'player'?"},
      {{"inspect", twins, "--player", "player"}, "4 accounts are called 'player'"},
      {{"inspect", twins, "--export", "a.csv"}, "--export needs --player"},
      {{"inspect", twins, "--player", "token:player0", "--export", twins}, "would overwrite"}};
  for (const auto& [arguments, cause] : rows) {
    const Outcome outcome = test::run(server, arguments);
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_TRUE(mentions(outcome.err, cause)) << outcome.err;
  }
}

}  // namespace
}  // namespace tallyho::record
