// Changing a running server: admin set, admin reload and SIGHUP.
#include <csignal>

#include <fmt/core.h>
#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "server/runtime/config_change.hpp"
#include "shared/util/io/file.hpp"
#include "tests/runtime/client_group.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Reload : public testing::Test {
 protected:
  /// It has the small map, unless `more` names others.
  std::string write_config(const std::string& more, const std::string& maps = "") const {
    return folder.write("server.toml", fmt::format("server.maps = [{}]\n{}",
                                                   maps.empty() ? "'" + small + "'" : maps, more));
  }

  nlohmann::json status() const { return nlohmann::json::parse(server.get("/api/v1/status").body); }

  TempFolder folder;
  std::string small =
      folder.write("small.map", read_file(project_file("tests/runtime/clinic.map"), mebibyte));
  ServerProcess server{{"--config", write_config(""), "--record", folder.file("match.rec")}};
  ClientGroup clients;
};

TEST_F(Reload, ASetDuringALossyReplayIsPredictedAndRecorded) {
  const std::string inputs =
      folder.write("run.csv", "ticks,forward,yaw\n64,1,0\n64,1,180\n64,1,0\n64,1,180\n");
  Process replay(server.client_command({"replay", inputs, "--latency", "150", "--loss", "5"}));
  ASSERT_TRUE(server.logs("Join: "));
  EXPECT_EQ(server.admin({"set", "movement.speed", "400"}).out,
            "applied now: movement.speed = 400\n");
  for (int speed = 401; replay.running(); ++speed)
    EXPECT_EQ(server.admin({"set", "Movement.Speed", std::to_string(speed)}).exit_code, 0);
  const Outcome outcome = replay.finish();
  EXPECT_EQ(outcome.exit_code, 0) << outcome.out << outcome.err;
  EXPECT_EQ(nlohmann::json::parse(outcome.out)["mispredictions"], 0);

  EXPECT_EQ(server.admin({"set", "movement.hull_width", "20"}).out,
            "waits for the next match: movement.hull_width = 20\n");
  EXPECT_EQ(server.admin({"map", "small"}).exit_code, 0);
  EXPECT_EQ(clients.join(server).client->settings().movement.hull_width, 20);
  EXPECT_EQ(server.stop().exit_code, 0);
  for (const char* name : {"match.rec", "match-2.rec"})
    EXPECT_EQ(run("tallyho-server", {"verify", folder.file(name)}).exit_code, 0) << name;
}

TEST_F(Reload, SaysWhatAppliesWhenAndAppliesItThen) {
  const client::Client& client = *clients.join(server).client;
  write_config(
      "server.name = 'New'\nserver.tick_rate = 30\nauth.password = 'sesame'\n"
      "match.mode = 'tdm'\nbots.fill = 3\nmovement.gravity = 400\n");
  const auto answer = nlohmann::json::parse(server.admin({"reload", "--json"}).out);
  EXPECT_EQ(answer["now"], nlohmann::json({"server.name", "auth.password", "movement.gravity"}));
  EXPECT_EQ(answer["next_match"], nlohmann::json({"bots.fill", "match.mode", "scripts"}));
  EXPECT_EQ(answer["restart"], nlohmann::json({"server.tick_rate"}));
  EXPECT_EQ(status()["name"], "New");
  EXPECT_EQ(status()["mode"], "farm");
  EXPECT_EQ(clients.join(server).client->ended()->reason, protocol::Reason::password);
  EXPECT_TRUE(clients.play_until([&] { return client.settings().movement.gravity == 400; }));

  EXPECT_EQ(server.admin({"map", "small"}).exit_code, 0);
  EXPECT_TRUE(clients.play_until([&] { return client.playing() && client.level().mode == "tdm"; }));
  EXPECT_EQ(status()["players"].size(), 3);
  EXPECT_EQ(status()["tick_rate"], 64);
  EXPECT_THAT(server.err(), Not(HasSubstr("sesame")));

  write_config("");
  EXPECT_EQ(server.admin({"reload"}).exit_code, 0);
  EXPECT_EQ(server.admin({"map", "small"}).exit_code, 0);
  EXPECT_TRUE(
      clients.play_until([&] { return client.playing() && status()["players"].size() == 1; }));
  EXPECT_EQ(client.stats().prediction.mispredictions, 0);
}

TEST_F(Reload, AnyMistakeChangesNothingAndIsNamed) {
  const std::string script = folder.write("bad.lua", "-- fine\nlocal = 1\n");
  const std::string level = folder.write("bad.map", "{\n\"classname\" \"worldspawn\"\n{\n( 1 2\n");
  const std::vector<std::array<std::string, 3>> cases{
      {"movement.speed = 'fast'", "", "server.toml:3: movement.speed: 'fast' is not a number"},
      {"movement.sped = 1", "", "server.toml:3: unknown setting"},
      {"[movement", "", "server.toml:3: "},
      {"auth.require_token = true", "", "server.toml:3: auth.require_token is set, but"},
      {"[weapons.rifel]", "", "server.toml:3: weapons.rifel: no class has it"},
      {"results.url = 'example.com'", "", "server.toml:3: results.url: expected http://"},
      {"web.listen = 80", "", "server.toml:3: web.listen"},
      {"match.mode = '" + script + "'", "", "bad.lua:2: "},
      {"", "'" + level + "'", "bad.map:"},
      {"", "'farm', 'absent.map'", "absent.map: cannot be read"}};
  for (const auto& [line, maps, cause] : cases) {
    write_config("server.name = 'New'\n" + line + "\n", maps);
    const Outcome outcome = server.admin({"reload"});
    EXPECT_EQ(outcome.exit_code, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
  const std::vector<std::array<std::string, 3>> sets{
      {"movement.speed", "0", "movement.speed: '0' is outside 1 to 10000"},
      {"speed", "400", "did you mean 'movement.speed'"},
      {"server.maps", "", "the rotation is empty"},
      {"auth.password_file", script, "only in the config"},
      {"http.admin_token", "mine", "only in the config"},
      {"results.url", "http://127.0.0.1:1/", "only in the config"}};
  for (const auto& [key, value, cause] : sets)
    EXPECT_THAT(server.admin({"set", key, value}).err, HasSubstr(cause));
  EXPECT_EQ(status()["name"], "Tallyho");
  EXPECT_THAT(server.err(), Not(HasSubstr("Admin: ")));
}

TEST_F(Reload, SighupReloadsAndUndoesASetAndSigusrIsIgnored) {
  const client::Client& client = *clients.join(server).client;
  EXPECT_EQ(server.admin({"set", "server.name", "Set"}).out,
            "applied now: server.name = \"Set\"\n");
  write_config("movement.speed = ");
  for (const int number : {SIGUSR1, SIGUSR2, SIGHUP}) server.signal(number);
  EXPECT_TRUE(server.logs("the reload has changed nothing: " + folder.file("server.toml:2: ")));
  EXPECT_EQ(status()["name"], "Set");

  // As Notepad saves it.
  folder.write("server.toml",
               "\xEF\xBB\xBF[server]\r\nmaps = ['" + small + "']\r\n[movement]\r\nspeed = 500\r\n");
  server.signal(SIGHUP);
  EXPECT_TRUE(clients.play_until([&] { return client.settings().movement.speed == 500; }));
  EXPECT_TRUE(server.logs("movement.speed = 500 (by SIGHUP)"));
  EXPECT_EQ(status()["name"], "Tallyho");
  EXPECT_TRUE(client.playing());
}

TEST_F(Reload, AnEditedScriptRunsFromTheNextMatch) {
  write_config("scripts.plugins = ['" + folder.file("note.lua") + "']");
  for (const std::string word : {"first", "second"}) {
    folder.write("note.lua", "print('the " + word + " draft')");
    EXPECT_THAT(server.admin({"reload"}).out, testing::ContainsRegex("next match: .*scripts\n"));
    EXPECT_THAT(server.err(), Not(HasSubstr(word + " draft")));
    EXPECT_EQ(server.admin({"map", "small"}).exit_code, 0);
    EXPECT_TRUE(server.logs(word + " draft"));
  }
  EXPECT_EQ(server.admin({"reload"}).out, "reloaded; nothing has changed\n");
}

TEST_F(Reload, NewRowsWaitForARestartWithAllOfTheTables) {
  write_config("movement.speed = 400\nweapons.bow.damage = 5\nclasses.medic.weapons = ['bow']\n");
  const auto answer = nlohmann::json::parse(server.admin({"reload", "--json"}).out);
  EXPECT_EQ(answer["now"], nlohmann::json({"movement.speed"}));
  EXPECT_EQ(answer["next_match"].size(), 0);
  EXPECT_THAT(answer["message"].get<std::string>(),
              HasSubstr("needs a restart: tables, classes.medic.weapons"));
}

TEST(ConfigChange, TwoKeysForOneSettingApplyTogether) {
  const runtime::Config config;
  const runtime::SharedPlaylist playlist = runtime::load_playlist(config);
  runtime::Config described = config;
  SettingTable table;
  describe(table, described);
  int tried = 0;
  for (const Setting& setting : table.all()) {
    if (setting.type != SettingType::number) continue;
    if (!game::matches_key({"combat.*", "medic.level_*", "weapons.rifle.*", "weapons.grenade.*",
                            "abilities.rifle.*"},
                           setting.key))
      continue;
    const std::string value(split(setting.allowed, " ").front());
    if (value == setting.print()) continue;
    const auto keys =
        plan_change(config, playlist, runtime::with_values(config, {{setting.key, value}}),
                    runtime::FileReading::only_new)
            .keys;
    const std::array lists{keys.now, keys.next_match, keys.restart};
    const auto& list = lists[index_of(runtime::when_applied(setting.key))];
    EXPECT_THAT(list, testing::Contains(setting.key));
    EXPECT_EQ(list.size(), keys.now.size() + keys.next_match.size() + keys.restart.size())
        << setting.key;
    ++tried;
  }
  EXPECT_GT(tried, 30);
}

}  // namespace
}  // namespace tallyho::test
