#include <gmock/gmock.h>

#include "shared/sim/weapons/weapons.hpp"
#include "shared/util/error.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/scripts.hpp"

namespace tallyho::test {
namespace {

RigOptions with_settings(const SettingList& values) {
  RigOptions options;
  SettingTable table;
  describe(table, options.match);
  or_throw(table.set_known(values));
  return options;
}

client::ClientOptions of_the_first_release() {
  client::ClientOptions options;
  options.hello.capabilities = {};
  return options;
}

TEST(Tables, FiringSwitchingReloadingAndADashArePredictedOnABadLink) {
  Rig rig(with_settings({{"abilities.dash.push", "800"},
                         {"abilities.dash.duration_ms", "150"},
                         {"abilities.dash.cooldown_ms", "700"},
                         {"weapons.scatter.magazine", "2"},
                         {"weapons.scatter.cooldown_ms", "130"},
                         {"weapons.scatter.reload_ms", "330"},
                         {"weapons.scatter.switch_ms", "60"},
                         {"weapons.scatter.spare_ammo", "500"},
                         {"classes.scout.abilities", "walk,jump,dash"},
                         {"classes.scout.weapons", "scatter,rifle,shotgun"},
                         {"classes.scout.speed_factor", "1.2"},
                         {"skills.legs.level_xp", "1"}}));
  client::ClientOptions options;
  options.hello.class_name = "Scout";
  TestClient& scout = rig.join(bad_link, options);
  scout.drive = masher(1, movement_buttons | bit_of(Button::fire) | bit_of(Button::reload) |
                              bit_of(Button::next_weapon) | bit_of(Button::action_1));
  std::map<std::string, int> seen;
  Inventory before;
  rig.each_tick = [&] {
    const Inventory& now = rig.player(scout).state.inventory;
    seen["switch"] += static_cast<int>(now.selected != before.selected);
    seen["reload"] += static_cast<int>(now.reload_ticks > before.reload_ticks);
    before = now;
    for (const Event& event : rig.match.events()) {
      if (event.type != EventType::ability) continue;
      ++seen[rig.match.settings().sim.abilities[static_cast<Ability>(event.value)].name];
    }
  };
  rig.run(120);
  for (const char* what : {"switch", "reload", "rifle", "dash"}) EXPECT_GE(seen[what], 10) << what;
  EXPECT_EQ(scout.prediction().mispredictions, 0);
  EXPECT_EQ(scout.prediction().corrections(), 0);
  EXPECT_GT(scout.prediction().ticks_compared, 5000);
}

TEST(Scripts, WhatTheyDoToAPlayerIsACorrectionAndNoMisprediction) {
  RigOptions options = with_settings(
      {{"skills.legs.level_xp", "1,2,3,4,5,6"}, {"skills.legs.speed_factors", "1.1,1.2,1.3,1.4"}});
  options.ruleset.mode = {"meddler", R"(
    local deeds = {
      function(p) p:give_weapon("shotgun") end, function(p) p:give_ammo("shotgun", 3) end,
      function(p) p:take_weapon("shotgun") end, function(p) p:push{ x = 0, y = 99, z = 300 } end,
      function(p) p:teleport(tallyho.base("red"), 90) end, function(p) p:add_xp("legs", 1) end,
      function(p) p:set_class("medic") end, function(p) p:respawn() end, function(p) p:hurt(500) end,
      function(p) p:set_class("soldier") p:respawn() end }
    local turn = 0
    tallyho.every(0.7, function()
      turn = turn % #deeds + 1
      for _, player in ipairs(tallyho.players()) do deeds[turn](player) end
    end))"};
  Rig rig(options);
  TestClient& player = rig.join(bad_link);
  player.drive = masher(2, movement_buttons | bit_of(Button::fire) | bit_of(Button::next_weapon));
  rig.run(30);
  EXPECT_EQ(player.prediction().mispredictions, 0);
  for (const Intervention cause :
       {Intervention::inventory, Intervention::script, Intervention::level_up})
    EXPECT_GT(player.corrections_for(cause), 0) << name_of(cause);
}

std::string hud_text_of(const TestClient& player) {
  std::string text;
  for (const auto& [id, item] : player.client->scoreboard().hud) text += item.text + ";";
  return text;
}

TEST(Scripts, EachClientHasTheHudAndTheLinesThatAreForIt) {
  RigOptions options;
  options.ruleset.mode = {"hud", R"(
    tallyho.on("start", function()
      tallyho.hud("all", { text = "all" })
      tallyho.hud("red", { text = "red", to = "red" })
    end)
    tallyho.on("message", function(e)
      tallyho.hud("all", nil)
      tallyho.hud("own", { text = e.data .. e.kind, to = e.player })
      tallyho.announce("psst", { to = e.player })
    end))"};
  Rig rig(options);
  TestClient& red = rig.join(bad_link, on_team(Team::red));
  TestClient& blue = rig.join(bad_link, on_team(Team::blue));
  rig.run(2);
  EXPECT_EQ(hud_text_of(red), "all;red;");
  EXPECT_EQ(hud_text_of(blue), "all;");
  EXPECT_EQ(red.client->level().mode, "hud");
  EXPECT_TRUE(red.client->level().coops.empty());

  blue.client->send_game_message(7, as_bytes("own"));
  red.client->choose(Team::blue, PlayerClass::soldier);
  rig.run(2);
  EXPECT_EQ(hud_text_of(red), "");
  EXPECT_EQ(hud_text_of(blue), "own7;");
  EXPECT_EQ(blue.count(EventType::announced), 1);
  EXPECT_EQ(red.count(EventType::announced), 0);

  rig.change_map("farm");
  rig.run(3);
  EXPECT_EQ(hud_text_of(blue), "");
  EXPECT_EQ(blue.client->level().mode, "farm");
}

TEST(OlderClient, IsRefusedOnlyForWhatItCannotShowAndIsToldWhy) {
  RigOptions ctf;
  ctf.ruleset.mode = shipped_script("ctf");
  const std::vector<std::pair<RigOptions, std::string>> cases{
      {ctf, "the mode 'ctf' needs a newer client"},
      {with_settings({{"classes.medic.weapons", "shotgun"}}), "classes.medic needs a newer"},
      {with_settings({{"weapons.rifle.magazine", "30"}}), "weapons.rifle needs a newer"}};
  for (const auto& [options, reason] : cases) {
    Rig rig(options);
    const TestClient& old = rig.add({}, of_the_first_release());
    ASSERT_TRUE(rig.run_until([&] { return old.ending().has_value(); }));
    EXPECT_EQ(old.ending(), protocol::Reason::outdated);
    EXPECT_THAT(old.client->ended()->text, testing::HasSubstr(reason));
  }
}

TEST(OlderClient, PlaysBesideAPluginButIsSentNoneOfItsObjects) {
  RigOptions options = with_settings({{"weapons.rifle.damage", "30"}, {"weapons.bow.damage", "9"}});
  options.ruleset.plugins = {{"crate", R"(tallyho.on("start", function()
    tallyho.add_object{ position = tallyho.base("red") } end))"}};
  Rig rig(options);
  const TestClient& old = rig.join({}, of_the_first_release());
  const TestClient& recent = rig.join();
  rig.run(1);
  EXPECT_EQ(old.client->world().tracks().find(first_object_id), nullptr);
  EXPECT_NE(recent.client->world().tracks().find(first_object_id), nullptr);

  rig.match.change_arena(rig.match.arena(), rig.server.joined_slots(), {shipped_script("tdm")});
  rig.server.change_level(net::package_level(*rig.match.arena()));
  rig.run(1);
  EXPECT_EQ(old.ending(), protocol::Reason::outdated);
  EXPECT_TRUE(recent.client->playing());
}

}  // namespace
}  // namespace tallyho::test
