// Levels that are edited, broken or slow under a running server.
#include <csignal>
#include <filesystem>

#include <gmock/gmock.h>
#include <sys/stat.h>

#include "shared/util/io/file.hpp"
#include "tests/runtime/client_group.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;

class Rotation : public testing::Test {
 protected:
  /// On the maps a, b and c.
  ServerProcess start(const std::vector<std::string>& settings = {}) const {
    std::string maps;
    for (const char* name : {"a.map", "b.map", "c.map"}) maps += folder.write(name, level) + ",";
    return ServerProcess(
        with_settings({"--map", maps, "--record", folder.file("match.rec")}, settings));
  }

  TempFolder folder;
  std::string level = read_file(project_file("tests/runtime/clinic.map"), mebibyte);
  ClientGroup clients;
};

TEST_F(Rotation, AnEditedMapIsReadAgainAndABrokenOneIsAnError) {
  const ServerProcess server = start();
  folder.write("a.map", level + "{\n\"classname\" \"trigger_push\"\n}\n");
  EXPECT_EQ(server.admin({"map", "a"}).out, "changing the map to \"a\"\n");
  EXPECT_TRUE(server.logs("has no brush"));

  folder.write("b.map", level.substr(0, level.size() / 2));
  const Outcome outcome = server.admin({"map", "b"});
  EXPECT_EQ(outcome.exit_code, 2);
  EXPECT_THAT(outcome.err, HasSubstr("b.map:"));
  EXPECT_EQ(server.admin({"map", "c"}).exit_code, 0);
  EXPECT_TRUE(server.logs("Map: \"c\""));
  EXPECT_EQ(server.count_logged("Map: "), 3);
}

TEST_F(Rotation, TheNextMapIsPreparedDuringPlayAndABrokenOneGivesWayToTheOneAfter) {
  const ServerProcess server = start();
  folder.write("b.map", "{");
  clients.join(server);
  EXPECT_TRUE(server.logs("skipping a map: " + folder.file("b.map")));
  EXPECT_EQ(server.count_logged("Match_End"), 0);

  const ServerProcess quick = start({"match.time_limit_ms=200", "match.scoreboard_ms=0"});
  folder.write("b.map", "{");
  clients.join(quick);
  EXPECT_TRUE(clients.play_until([&] { return quick.count_logged("Map: ") > 1; }));
  const std::string log = quick.err();
  EXPECT_THAT(log.substr(log.find("Match_End")), testing::ContainsRegex("^[^\"]*Map: \"c\""));
}

TEST_F(Rotation, WithEveryFileGoneTheCurrentMapIsPlayedAgainUnderNewSettings) {
  ServerProcess server = start({"match.time_limit_ms=200", "match.scoreboard_ms=0"});
  for (const char* name : {"a.map", "b.map", "c.map"}) std::filesystem::remove(folder.file(name));
  EXPECT_EQ(server.admin({"set", "movement.hull_width", "20"}).exit_code, 0);
  const client::Client& client = *clients.join(server).client;
  EXPECT_TRUE(clients.play_until(
      [&] { return client.playing() && client.settings().movement.hull_width == 20; }));
  EXPECT_EQ(client.level().name, "a");
  server.stop();
  EXPECT_EQ(run("tallyho-server", {"verify", folder.file("match-2.rec")}).exit_code, 0);
}

TEST_F(Rotation, ANewListGoesOnFromTheCurrentMap) {
  const ServerProcess server = start({"match.time_limit_ms=200", "match.scoreboard_ms=0"});
  const std::string maps =
      folder.file("b.map,") + folder.file("a.map,") + folder.write("d.map", level);
  EXPECT_THAT(server.admin({"set", "server.maps", maps}).out, HasSubstr("next match: server.maps"));
  EXPECT_THAT(server.admin({"map", "c"}).err, HasSubstr("the rotation is b, a, d"));
  clients.join(server);
  EXPECT_TRUE(clients.play_until([&] { return server.count_logged("Map: ") > 1; }));
  const std::string log = server.err();
  EXPECT_THAT(log.substr(log.find("Match_End")), testing::ContainsRegex("^[^\"]*Map: \"d\""));
}

TEST_F(Rotation, AStopDuringTheFirstLoadIsPrompt) {
  // A level that takes for ever, as nobody writes it.
  const std::string endless = folder.file("endless.map");
  ASSERT_EQ(mkfifo(endless.c_str(), 0600), 0);
  Process server({program_path("tallyho-server"), "--map", endless, "--bind", "127.0.0.1", "--port",
                  "0", "--http", "off"});
  ASSERT_TRUE(
      eventually([&] { return server.err().find("loading \"" + endless) != std::string::npos; }));
  server.signal(SIGTERM);
  const Outcome outcome = server.finish();
  EXPECT_EQ(outcome.exit_code, 0);
  EXPECT_THAT(outcome.err, HasSubstr("stopping before the start is complete"));
}

}  // namespace
}  // namespace tallyho::test
