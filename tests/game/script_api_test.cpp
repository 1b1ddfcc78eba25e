#include <gmock/gmock.h>

#include "shared/sim/weapons/weapons.hpp"
#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

using testing::HasSubstr;

class ScriptApi : public SceneTest {
 protected:
  void script(std::string source) { ruleset.mode = {"t", std::move(source)}; }

  /// Without the prefix of each line.
  std::string printed() {
    constexpr std::string_view prefix = "Script: t: ";
    std::string text = log();
    for (std::size_t at = 0; (at = text.find(prefix)) != std::string::npos;)
      text.erase(at, prefix.size());
    return text;
  }
};

TEST_F(ScriptApi, DamageCanBeChangedOrRefused) {
  script(R"(tallyho.on("damage", function(e)
    if e.target.class == "medic" then return false end
    print(e.player.id, e.weapon, e.amount)
    e.amount = e.amount * 2.5
  end))");
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {200, 0, 0});
  const Slot cyd = medic(blue, {0, 200, 0});
  press(ada, Button::fire);
  run(second);
  look(ada, 90);
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 62);
  EXPECT_GE(health(cyd), 100);
  EXPECT_EQ(last(EventType::shot).target, cyd);
  EXPECT_EQ(printed(), "0 rifle 15\n");
}

TEST_F(ScriptApi, ASpawnCanBeMovedOrPutOff) {
  script(R"(tallyho.on("spawn", function(e)
    if tallyho.time() < 1 then return false end
    e.position, e.yaw = { x = 10, y = 20, z = 0 }, 90
  end)
  tallyho.on("spawned", function(e) e.player:give_weapon("shotgun") end))");
  const Slot ada = join({"ada", red});
  run(second / 2);
  EXPECT_EQ(player(ada).state.life, Life::spectating);
  run_until(EventType::spawned);
  EXPECT_EQ(match().tick(), second);
  EXPECT_NEAR(distance(position(ada), {10, 20, 0}), 0, 0.1);
  EXPECT_EQ(player(ada).spawns.yaw, quarter_turn);
  EXPECT_EQ(weapon_in_hand(player(ada).state, settings.sim), Weapon::shotgun);
}

TEST_F(ScriptApi, ChatIsFilteredAndCommandsAreNotPassedOn) {
  script(R"(tallyho.on("chat", function(e)
    if e.text == "spam" then return false end
    e.text = e.text:upper() .. "\n!"
  end)
  tallyho.command("echo", function(player, text) tallyho.say(text, player) end))");
  const Slot ada = join({"ada", red});
  for (const char* line : {"spam", "hi", "/Echo  a b", "/other"}) match().say(ada, line, false);
  const Events chat = events(EventType::chat);
  ASSERT_EQ(chat.size(), 3);
  EXPECT_EQ(chat[0].text, "HI !");
  EXPECT_EQ(std::tuple(chat[1].actor, chat[1].target, chat[1].text),
            std::tuple(no_entity, ada, "a b"));
  EXPECT_EQ(chat[2].text, "/OTHER !");
}

TEST_F(ScriptApi, TimersRunInOrderUntilTheyAreCancelled) {
  script(R"(local pulse = tallyho.every(0.25, function() print(tallyho.time()) end)
    tallyho.after(0.5, function() print("stop") tallyho.cancel(pulse) end))");
  run(2 * second);
  EXPECT_EQ(printed(), "0.25\n0.5\nstop\n");
}

TEST_F(ScriptApi, AZoneKnowsWhoComesAndGoes) {
  script(R"(local zone
    tallyho.on("start", function()
      zone = tallyho.add_zone{ min = { x = 100, y = -50, z = 0 }, max = { x = 200, y = 50, z = 99 } }
      tallyho.hud("hill", { at = zone, text = "Hill", progress = 2 })
    end)
    tallyho.on("entered", function(e) print("in", e.player.name, e.zone == zone, #zone:players()) end)
    tallyho.on("exited", function(e) print("out", e.player.name) end))");
  const Slot ada = soldier(red, {150, 0, 0});
  const Slot bob = medic(red, {0, 0, 0});
  run(2);
  put(bob, {150, 0, 0}, 100);
  run(2);
  put(ada, {150, 0, 0}, 0);
  run(1);
  leave(bob);
  EXPECT_EQ(printed(), "in soldier true 1\nin medic true 2\nout soldier\nout medic\n");
  const HudItem& item = match().hud().front().item;
  EXPECT_EQ(item.kind, HudKind::zone);
  EXPECT_EQ(item.box, (Box{{100, -50, 0}, {200, 50, 99}}));
  EXPECT_EQ(item.progress, 1);
}

TEST_F(ScriptApi, ItReadsTheLevelAndTraces) {
  add_wall(300);
  yard.entities = {{"info_hill", {{"size", "5"}}, {1, 2, 30}}, {"info_other"}};
  script(R"(tallyho.command("look", function(player)
    local hill = tallyho.entities("INFO_HILL")[1]
    print(#tallyho.entities(), hill.keys.size, tallyho.floor(hill.position).z < 1, #tallyho.spawn_points())
    local far = { x = 700, y = 0, z = 50 }
    print(tallyho.trace(player.eye, far, player).player.id)
    print(tallyho.trace({ x = 250, y = 0, z = 50 }, far).normal.x, tallyho.trace(far, far))
    print(tallyho.floor{ x = 900, y = 0, z = 0 }, tallyho.setting("movement.speed") + 1)
  end))");
  const Slot ada = soldier(red, {0, 0, 0});
  soldier(blue, {200, 0, 0});
  run(1);
  match().say(ada, "/look", false);
  EXPECT_EQ(printed(), "2 5 true 2\n1\n-1.0 nil\nnil 321\n");
}

TEST_F(ScriptApi, ItSpawnsAnimalsThatPlayersCarry) {
  script(R"(tallyho.on("start", function()
    print(tallyho.add_animal("chicken", { x = 20, y = 0, z = 0 }), tallyho.add_animal("fox", { x = 5000, y = 0, z = 0 }))
  end)
  tallyho.on("picked_up", function(e) print(e.player.animal, e.chicken, e.player:deliver_chicken()) end))");
  const Slot ada = soldier(red, {0, 0, 0});
  press(ada, Button::use);
  EXPECT_EQ(printed(), "4096 nil\nchicken 4096 true\n");
  EXPECT_EQ(match().entities().size(), 1);
}

TEST_F(ScriptApi, ItScoresEndsTheMatchAndKeepsValuesOfItsOwn) {
  script(R"(tallyho.configure{ team_score = false }
    tallyho.on("joined", function(e)
      local player = e.player
      print(player:load("wins"), player:load("theirs"))
      player:store("wins", player:load("wins") + 1)
    end)
    tallyho.command("win", function(player)
      player:add_score(7)
      player:add_xp("first_aid", 25)
      tallyho.add_score("red", 2)
      tallyho.end_match("blue")
      player:add_score(7)
      print(player:skill("first_aid"))
    end))");
  const Slot ada =
      join({"ada", red, PlayerClass::soldier, {{0}, {{"t.wins", 4}, {"u.theirs", 1}}}});
  match().say(ada, "/win", false);
  EXPECT_EQ(printed(), "4 nil\n1 25\n");
  EXPECT_EQ(match().credits().front().amounts.values, (AccountValues{{"t.wins", 5}}));
  EXPECT_EQ(score(ada), 7);
  EXPECT_EQ(match().team_score(red), 2);
  EXPECT_EQ(match().phase(), Phase::scoreboard);
  EXPECT_EQ(last(EventType::phase_changed).team, blue);
}

TEST_F(ScriptApi, ValuesThatTheDatabaseHasYetToGiveAreNotWrittenOver) {
  script(R"(tallyho.command("win", function(player)
    print(player:store("wins", (player:load("wins") or 0) + 1), player:load("wins"))
  end))");
  const Slot ada = join({.name = "ada", .progress = {.is_partial = true}});
  match().say(ada, "/win", false);
  EXPECT_TRUE(match().credits().empty());
  match().restore(ada, {.values = {{"t.wins", 40}}});
  match().say(ada, "/win", false);
  EXPECT_EQ(printed(), "false nil\ntrue 41\n");
}

TEST_F(ScriptApi, APlayerWhoHasLeftIsNotWhoeverTakesTheSlot) {
  script(R"(local first
    tallyho.on("joined", function(e)
      first = first or e.player
      print(first == e.player, first.exists, select(2, pcall(function() return first.name end)))
    end))");
  leave(join({"ada", red}));
  join({"bob", red});
  EXPECT_EQ(printed(),
            "true true ada\nfalse false the player has left; test player.exists first\n");
}

TEST_F(ScriptApi, AFloodOfLinesIsCutToTheRate) {
  script("tallyho.on('tick', function() for _ = 1, 100 do tallyho.say('a') end end)");
  run(second + 1);
  EXPECT_EQ(count(EventType::chat), 64 + 16);
  EXPECT_EQ(log(), "");
}

TEST_F(ScriptApi, ASlipInAFieldIsNamed) {
  script("tallyho.on('start', function() tallyho.hud('a', { txet = 'a' }) end)");
  EXPECT_THAT(log(), HasSubstr("t.lua:1: there is no field 'txet'"));
}

}  // namespace
}  // namespace tallyho::game
