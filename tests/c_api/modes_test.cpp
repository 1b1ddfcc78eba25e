#include <gtest/gtest.h>

#include "shared/util/error.hpp"
#include "tests/c_api/local_match.hpp"

namespace tallyho::c_api {
namespace {

test::RigOptions with_a_scout() {
  test::RigOptions options;
  SettingTable table;
  describe(table, options.match);
  or_throw(table.set_known(SettingList{{"classes.scout.weapons", "shotgun,rifle"},
                                       {"classes.scout.abilities", "walk,dash"},
                                       {"abilities.dash.push", "500"},
                                       {"skills.holding.title", "Holding"},
                                       {"skills.holding.level_xp", "5,30"}}));
  options.ruleset.mode = {"ball", R"(tallyho.on("spawned", function(e)
    local ball = tallyho.add_object{ shape = "ball", team = "blue", position = e.position }
    ball:give_to(e.player)
    tallyho.hud("ball", { text = "Ball", team = "blue", at = ball, progress = 0.5 })
    e.player:add_xp("holding", 7)
    e.player:set_goal{ x = 1, y = 2, z = 3 }
  end))"};
  return options;
}

TEST(AnyMode, AGameListsTheTablesAndSeesItsWeaponPredicted) {
  LocalMatch match(with_a_scout());
  Game& game = match.join({.class_name = "scout"}).game;
  EXPECT_STREQ(game.list(tallyho_get_classes).at(game.player().player_class).name, "scout");
  const tallyho_ability dash = game.list(tallyho_get_abilities).back();
  EXPECT_STREQ(dash.name, "dash");
  EXPECT_EQ(std::tuple(dash.button, dash.ready), std::tuple(TALLYHO_BUTTON_ACTION_1, 1));

  const auto shotgun = [&] {
    return game.list(tallyho_get_weapons).at(TALLYHO_WEAPON_SHOTGUN - 1);
  };
  EXPECT_EQ(game.player().weapon, TALLYHO_WEAPON_SHOTGUN);
  game.input.buttons = TALLYHO_BUTTON_FIRE;
  match.run(0.1);
  EXPECT_EQ(std::tuple(shotgun().loaded, shotgun().spare_ammo), std::tuple(3, 16));
  EXPECT_EQ(game.events_of(TALLYHO_EVENT_SHOT).at(0).weapon, TALLYHO_WEAPON_SHOTGUN);
  game.input.buttons = TALLYHO_BUTTON_RELOAD;
  match.run(0.5);
  EXPECT_NEAR(shotgun().reload_seconds, 1, 0.1);
  game.input.buttons = TALLYHO_BUTTON_NEXT_WEAPON;
  match.run(0.1);
  EXPECT_EQ(game.player().weapon, TALLYHO_WEAPON_RIFLE);
}

TEST(AnyMode, AGameSeesObjectsMarkersSkillsAndItsGoal) {
  LocalMatch match(with_a_scout());
  Game& game = match.join().game;
  match.run(0.5);
  EXPECT_STREQ(game.status().mode, "ball");
  const tallyho_player player = game.player();
  const tallyho_entity ball = game.entity(player.carrying).value();
  EXPECT_EQ(std::tuple(ball.kind, ball.state, ball.team, ball.link),
            std::tuple(TALLYHO_KIND_OBJECT, TALLYHO_SHAPE_BALL, TALLYHO_TEAM_BLUE, player.id));
  const tallyho_hud_item marker = game.list(tallyho_get_hud).at(0);
  EXPECT_STREQ(marker.text, "Ball");
  EXPECT_EQ(std::tuple(marker.kind, marker.entity, marker.progress),
            std::tuple(TALLYHO_HUD_MARKER, ball.id, 0.5));
  EXPECT_EQ(from_c(marker.position), from_c(ball.position));
  EXPECT_EQ(from_c(player.goal), (Vec3{1, 2, 3}));

  std::array skills{sized<tallyho_skill>(), sized<tallyho_skill>()};
  std::uint32_t count = 0;
  ASSERT_EQ(tallyho_get_skills(game.client, player.id, skills.data(), 2, &count), TALLYHO_OK);
  EXPECT_STREQ(skills[1].title, "Holding");
  EXPECT_EQ(std::tuple(count, skills[1].xp, skills[1].level, skills[1].next_level_xp),
            std::tuple(2, 7, 1, 30));
  EXPECT_EQ(tallyho_get_skills(game.client, 99, skills.data(), 2, &count), TALLYHO_NONE);
}

}  // namespace
}  // namespace tallyho::c_api
