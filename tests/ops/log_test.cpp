#include <fmt/format.h>
#include <gmock/gmock.h>

#include "shared/util/text.hpp"
#include "tests/ops/peers.hpp"

namespace tallyho::test {
namespace {

using ::testing::HasSubstr;

/// Has each awkward text joined under, said and kicked for, and returns the log.
std::string log_of_awkward_guests(const std::string& format) {
  ServerProcess server({"--log-format", format});
  for (const std::string_view text : awkward_texts) {
    const std::string plain(trim(plain_line(text, max_name_bytes)));
    IdleClient idle(server, text);
    EXPECT_TRUE(idle.joins());
    idle.say(text);
    EXPECT_TRUE(idle.hears(plain));
    EXPECT_EQ(json_of(server.get("/api/v1/status"))["players"][0]["name"],
              fmt::format("{}", fmt::join(split(plain, " "), " ")));
    EXPECT_EQ(server.admin({"kick", "0", "--reason", std::string(text) + "\xC3("}).exit_code, 0);
  }
  return server.stop().err;
}

TEST(Operations, PlayersTextStaysOneLineInTheTextLog) {
  const std::string log = log_of_awkward_guests("text");
  EXPECT_THAT(log, HasSubstr(R"(Join: 0 "a\"b\\\" 'c' {} {0} %s")"));
  for (const std::string_view line : split(log, "\n")) {
    EXPECT_THAT(std::string(line), ::testing::ContainsRegex("^[0-9-]{10}T[0-9:.]{12}Z [a-z]+ "));
    EXPECT_EQ(plain_line(line, line.size()), line);
  }
}

TEST(Operations, PlayersTextStaysOneStringInTheJsonLog) {
  const std::string log = log_of_awkward_guests("json");
  std::size_t kicks = 0;
  for (const std::string_view line : split(log, "\n")) {
    const auto message = nlohmann::json::parse(line).at("message").get<std::string>();
    if (message.starts_with("Admin: ")) ++kicks;
  }
  EXPECT_EQ(kicks, awkward_texts.size());
}

/// Without its time, level and tick.
nlohmann::json logged_event(const std::string& log, const std::string& name) {
  nlohmann::json last;
  for (const std::string_view line : split(log, "\n")) {
    if (auto entry = nlohmann::json::parse(line); entry.value("event", "") == name) last = entry;
  }
  for (const char* key : {"time", "level", "tick", "address", "account"}) last.erase(key);
  return last;
}

TEST(Operations, TheJsonLogGivesEachEventItsFields) {
  ServerProcess server(on_small_map({"log.format=json", "match.time_limit_ms=100"}));
  IdleClient ada(server, "a\"da");
  ASSERT_TRUE(ada.joins());
  ada.say("hi");
  ASSERT_TRUE(ada.until(
      [&] { return server.count_logged("Match_End") + server.count_logged("Say: ") == 2; }));
  const std::string log = server.stop().err;
  const SettingList expected{
      {"map", R"({"message":"Map: \"clinic\"","map":"clinic","mode":"farm"})"},
      {"joined",
       R"({"message":"Join: 0 \"a\\\"da\" on red","actor":0,"actor_name":"a\"da","team":"red"})"},
      {"chat",
       R"({"message":"Say: 0 \"a\\\"da\": \"hi\"","actor":0,"actor_name":"a\"da","team":"red","text":"hi"})"},
      {"phase_changed",
       R"({"message":"Match_End: red 0 blue 0, a draw","phase":"scoreboard","red_score":0,"blue_score":0})"},
      {"disconnect",
       R"x({"message":"Disconnect: 0 \"a\\\"da\" (restarting)","slot":0,"name":"a\"da","reason":"restarting"})x"}};
  for (const auto& [name, fields] : expected) {
    nlohmann::json json = nlohmann::json::parse(fields);
    json["event"] = name;
    EXPECT_EQ(logged_event(log, name), json);
  }
}

TEST(Operations, AnEmptyServerDoesNotLogItsFoxes) {
  const ServerProcess server(
      on_small_map({"animals.fox_harmless_ms=0", "animals.fox_hunt_delay_ms=1",
                    "animals.fox_hunt_speed=1000", "animals.fox_carry_speed=1000"}));
  ASSERT_TRUE(eventually(
      [&] { return server.metric(R"(tallyho_game_events_total{type="chicken_lost"})") > 0; }));
  IdleClient ada(server, "ada");
  ASSERT_TRUE(ada.until([&] { return server.count_logged("Chicken_Lost") > 0; }));
  EXPECT_GT(server.err().find("Chicken_Lost"), server.err().find("Connect: "));
}

}  // namespace
}  // namespace tallyho::test
