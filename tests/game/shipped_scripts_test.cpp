#include <gmock/gmock.h>

#include "tests/game/scene.hpp"
#include "tests/support/scripts.hpp"

namespace tallyho::game {
namespace {

using testing::HasSubstr;

class ShippedTest : public SceneTest {
 protected:
  void TearDown() override { EXPECT_EQ(log(), ""); }

  template <typename Kind>
  std::vector<Kind> requests() {
    std::vector<Kind> found;
    for (const Request& request : match().requests()) {
      if (const auto* one = std::get_if<Kind>(&request)) found.push_back(*one);
    }
    return found;
  }
};

class Ctf : public ShippedTest {
 protected:
  static constexpr Vec3 red_base{-500, 0, 0};
  static constexpr Vec3 blue_base{500, 0, 0};
  static constexpr EntityId red_flag = first_object_id;
  static constexpr EntityId blue_flag = first_object_id + 1;

  Ctf() {
    ruleset.mode = test::shipped_script("ctf");
    yard.flags = {{{red_base}, red}, {{blue_base}, blue}};
  }

  void go(Slot slot, Vec3 position, int health = 100) {
    put(slot, position, health);
    run(2);
  }
};

TEST_F(Ctf, IsUnder200Lines) { EXPECT_LT(std::ranges::count(ruleset.mode->source, '\n'), 200); }

TEST_F(Ctf, AFlagIsTakenByTouchAndACaptureScores) {
  ruleset.options["ctf_capture_score"] = "50";
  const Slot ada = soldier(red, red_base);
  for (int captures = 1; captures <= 2; ++captures) {
    go(ada, blue_base);
    EXPECT_EQ(entity(blue_flag)->status.link, ada);
    EXPECT_EQ(entity(ada)->status.link, blue_flag);
    run(second / 2);
    EXPECT_EQ(player(ada).goal, red_base);
    go(ada, red_base);
    EXPECT_EQ(match().team_score(red), 50 * captures);
    EXPECT_EQ(entity(blue_flag)->pose.position, blue_base);
  }
  EXPECT_EQ(last(EventType::announced).text, "soldier captured the blue flag");
  EXPECT_EQ(match().phase(), Phase::scoreboard);
  EXPECT_EQ(player(ada).values.at("ctf.captures"), AccountValue(2));
}

TEST_F(Ctf, ThereIsNoCaptureUntilOnesOwnFlagIsBack) {
  const Slot ada = soldier(red, blue_base);
  const Slot bob = soldier(blue, red_base);
  const Slot cyd = soldier(red, {0, 300, 0});
  run(2);
  go(bob, {200, 300, 0}, 1);
  go(ada, red_base);
  EXPECT_EQ(match().team_score(red), 0);
  press(cyd, Button::fire);
  EXPECT_EQ(score(cyd), 3) << "a kill, and that of a carrier";
  EXPECT_EQ(match().team_score(red), 0) << "kills are the player's alone";
  EXPECT_NEAR(distance(entity(red_flag)->pose.position, {200, 300, 0}), 0, 1);
  go(cyd, {200, 300, 0});
  EXPECT_EQ(match().team_score(red), 10);
}

TEST_F(Ctf, ADroppedFlagGoesHomeInTimeAndALostOneAtOnce) {
  const Slot ada = soldier(red, blue_base);
  run(2);
  go(ada, {0, 0, 100});
  leave(ada);
  run(29 * second);
  EXPECT_NEAR(length(entity(blue_flag)->pose.position), 0, 1);
  run(second);
  EXPECT_EQ(entity(blue_flag)->pose.position, blue_base);

  const Slot bob = soldier(red, blue_base);
  run(2);
  go(bob, {900, 0, 0});
  run_until(EventType::killed);
  EXPECT_EQ(entity(blue_flag)->pose.position, blue_base);
}

TEST_F(Ctf, OneWhoStandsAtTheirOwnFlagCapturesWhatIsDroppedThere) {
  const Slot ada = soldier(red, blue_base);
  soldier(red, red_base + Vec3{20, 0, 0});
  run(2);
  go(ada, red_base + Vec3{40, 0, 0}, 0);
  EXPECT_EQ(match().team_score(red), 10);
}

TEST_F(Ctf, ALevelWithNoFlagsHasThemWhereItsCoopsWouldBe) {
  yard.flags.clear();
  run(1);
  EXPECT_NEAR(distance(entity(red_flag)->pose.position, {-600, 600, 0}), 0, 1);
}

class Tdm : public ShippedTest {};

TEST_F(Tdm, AKillScoresForTheTeamAndThereAreNoAnimals) {
  ruleset.mode = test::shipped_script("tdm");
  EXPECT_TRUE(Match(settings, arena(), 1, 0, std::nullopt, ruleset).entities().empty());
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {200, 0, 0}, 1);
  press(ada, Button::fire);
  EXPECT_EQ(match().team_score(red), 1);
  EXPECT_EQ(last(EventType::announced).text, "Red takes the lead");
}

class Plugins : public ShippedTest {
 protected:
  Plugins() {
    ruleset = {.plugins = {test::shipped_script("motd"), test::shipped_script("vote")},
               .options = {{"motd", "Hello, {name}.\nBe kind."}},
               .maps = {"yard", "barn@ctf"}};
    settings.match.chat_interval_ms = 0;
  }

  std::string say(Slot slot, std::string_view text) {
    match().say(slot, text, false);
    return last(EventType::chat).text;
  }
};

TEST_F(Plugins, EachNewcomerAloneIsToldTheMessageOfTheDay) {
  join({"ada"});
  const Slot odd = join({"%1 {name}"});
  const Events chat = events(EventType::chat);
  ASSERT_EQ(chat.size(), 4);
  EXPECT_EQ(chat[2].text, "Hello, %1 {name}.");
  EXPECT_EQ(chat[3].target, odd);
}

TEST_F(Plugins, AVoteOnTheMapPassesWithMoreThanHalfOfThePeople) {
  for (const char* name : {"ada", "bob", "cyd", "dee"}) join({name});
  join({.name = "bot", .bot = true});
  EXPECT_EQ(say(0, "/vote map moon"), "The maps are: yard, barn@ctf");
  EXPECT_THAT(say(0, "/vote map BARN@ctf"), HasSubstr("ada calls a vote"));
  say(1, "/yes");
  say(1, "/yes");
  EXPECT_EQ(match().hud().front().item.text, "Change the map to barn@ctf? /yes 2, /no 0");
  EXPECT_TRUE(requests<request::ChangeMap>().empty());
  EXPECT_EQ(say(2, "/yes"), "The vote passed: 3 for, 0 against.");
  EXPECT_EQ(requests<request::ChangeMap>().at(0).map, "barn@ctf");
  EXPECT_TRUE(match().hud().empty());
  EXPECT_EQ(say(0, "/vote map yard"), "You have called a vote lately.");
}

TEST_F(Plugins, AVoteToKickRunsOutOrNamesItsPlayer) {
  for (const char* name : {"ada", "bob", "bob"}) join({name});
  EXPECT_EQ(say(0, "/vote kick bob"), "Say which: #1, #2");
  say(0, "/vote kick #2");
  run(31 * second);
  EXPECT_EQ(last(EventType::chat).text, "The vote failed: 1 for, 0 against.");
  say(1, "/vote kick #2");
  say(0, "/yes");
  EXPECT_EQ(requests<request::Kick>().at(0).player.slot, 2);
}

}  // namespace
}  // namespace tallyho::game
