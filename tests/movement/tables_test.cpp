#include <gmock/gmock.h>

#include "shared/sim/weapons/weapons.hpp"
#include "shared/util/error.hpp"
#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

using testing::HasSubstr;
using Assignments = std::vector<std::pair<std::string, std::string>>;

Result<> configure(SimSettings& settings, const Assignments& values) {
  SettingTable table;
  describe(table, settings);
  return table.set_known(values).and_then([&] { return check_tables(settings); });
}

Runner runner_with(const Assignments& values) {
  Runner runner;
  or_throw(configure(runner.settings, values));
  runner.run(2);
  return runner;
}

constexpr auto first_added = static_cast<Ability>(count_of<Ability>);

TEST(AddedAbility, ADashFollowsTheMoveAxesAndThenCoolsDown) {
  Runner runner = runner_with({{"abilities.dash.push", "900"},
                               {"abilities.dash.duration_ms", "250"},
                               {"abilities.dash.cooldown_ms", "1000"},
                               {"classes.soldier.abilities", "walk,dash"}});
  EXPECT_TRUE(runner.tick(press(Button::action_1, {.right = full_axis})).contains(first_added));
  EXPECT_LT(runner.state.velocity.y, -800);
  EXPECT_NEAR(runner.state.velocity.x, 0, 1);
  runner.run(second / 2);
  EXPECT_TRUE(runner.tick(press(Button::action_1)).empty());
  runner.run(second);
  EXPECT_TRUE(runner.tick(press(Button::action_1)).contains(first_added));
  EXPECT_GT(runner.state.velocity.x, 800);
}

TEST(AddedAbility, ASprintLastsWhileItIsHeld) {
  Runner runner = runner_with({{"abilities.sprint.speed_factor", "1.5"},
                               {"abilities.sprint.duration_ms", "5000"},
                               {"abilities.sprint.while_held", "true"},
                               {"classes.soldier.abilities", "walk,sprint"}});
  runner.run(second, press(Button::action_1, forward));
  EXPECT_NEAR(runner.speed(), 480, 1);
  runner.run(second, forward);
  EXPECT_NEAR(runner.speed(), 320, 1);
}

TEST(AddedAbility, AHighJumpNeedsTheGroundAndItsSkillLevel) {
  Runner runner = runner_with({{"abilities.leap.lift", "500"},
                               {"abilities.leap.when", "ground"},
                               {"abilities.leap.skill", "legs"},
                               {"abilities.leap.skill_level", "2"},
                               {"skills.legs.title", "Legs"},
                               {"classes.soldier.abilities", "leap"}});
  EXPECT_TRUE(runner.tick(press(Button::action_1)).empty());
  runner.tick();
  runner.state.added_skill_levels[0] = 2;
  EXPECT_TRUE(runner.tick(press(Button::action_1)).contains(first_added));
  EXPECT_NEAR(runner.state.velocity.z, 500, 15);
  runner.tick();
  EXPECT_TRUE(runner.tick(press(Button::action_1)).empty());
}

TEST(Classes, SpeedIsScaledByTheClassAndTheSkills) {
  Runner runner = runner_with(
      {{"classes.soldier.speed_factor", "1.2"}, {"skills.first_aid.speed_factors", "1.1,1.5"}});
  runner.run(second, forward);
  EXPECT_NEAR(runner.speed(), 384, 1);
  runner.state.level_in(Skill::first_aid) = 4;
  runner.run(second, forward);
  EXPECT_NEAR(runner.speed(), 576, 1);
}

const Assignments two_barrels{{"classes.soldier.weapons", "scatter,rifle"},
                              {"weapons.scatter.cooldown_ms", "125"},
                              {"weapons.scatter.magazine", "2"},
                              {"weapons.scatter.spare_ammo", "3"},
                              {"weapons.scatter.reload_ms", "500"}};
constexpr auto scatter = static_cast<Weapon>(count_of<Weapon>);

std::vector<int> ticks_of_shots(Runner& runner, int ticks) {
  std::vector<int> shots;
  for (int tick = 0; tick < ticks; ++tick) {
    if (runner.tick(press(Button::fire)).contains(Ability::rifle)) shots.push_back(tick);
  }
  return shots;
}

TEST(Weapons, AnEmptyMagazineReloadsUntilTheSpareAmmunitionIsGone) {
  Runner runner = runner_with(two_barrels);
  EXPECT_EQ(ticks_of_shots(runner, 5 * second), (std::vector{0, 8, 40, 48, 80}));
  EXPECT_FALSE(has_ammunition(runner.state, scatter, runner.settings));
  EXPECT_EQ(give_ammunition(runner.state, scatter, 1, runner.settings), 1);
  EXPECT_EQ(ticks_of_shots(runner, second), std::vector{31});
}

TEST(Weapons, TheReloadButtonTopsUpAndASwitchCancelsIt) {
  Runner runner = runner_with(two_barrels);
  runner.tick(press(Button::reload));
  EXPECT_EQ(runner.state.inventory.reload_ticks, 0) << "it is full";
  runner.tick(press(Button::fire));
  runner.tick(press(Button::reload));
  runner.tick(press(Button::next_weapon));
  EXPECT_EQ(weapon_in_hand(runner.state, runner.settings), Weapon::rifle);
  EXPECT_EQ(ticks_of_shots(runner, second).front(), 15);
  runner.tick(press(Button::next_weapon));
  runner.run(second);
  EXPECT_EQ(rounds_loaded(runner.state, scatter, runner.settings), 1);
  runner.tick(press(Button::reload));
  runner.run(second / 2);
  EXPECT_EQ(rounds_loaded(runner.state, scatter, runner.settings), 2);
  EXPECT_EQ(spare_rounds(runner.state, scatter, runner.settings), 2);
}

TEST(Weapons, ThoseThatAreGivenComeAfterTheClassesOwn) {
  Runner runner = runner_with(two_barrels);
  give_weapon(runner.state, Weapon::shotgun, runner.settings);
  std::vector<Weapon> order;
  for (int i = 0; i < 4; ++i) {
    order.push_back(weapon_in_hand(runner.state, runner.settings));
    runner.tick(press(Button::next_weapon));
    runner.tick();
  }
  EXPECT_EQ(order, (std::vector{Weapon::shotgun, scatter, Weapon::rifle, Weapon::shotgun}));
  for (const Weapon weapon : order) take_weapon(runner.state, weapon, runner.settings);
  EXPECT_EQ(weapon_in_hand(runner.state, runner.settings), Weapon::none);
  EXPECT_TRUE(ticks_of_shots(runner, second).empty());
}

TEST(Weapons, AClassThatNamesNoneHasTheRifleOnlyByItsAbilities) {
  Runner unarmed = runner_with({{"classes.soldier.abilities", "walk,jump"}});
  EXPECT_TRUE(ticks_of_shots(unarmed, second).empty());
  Runner armed = runner_with({{"classes.soldier.abilities", "walk,rifle"}});
  EXPECT_EQ(ticks_of_shots(armed, second).size(), 8);
}

TEST(Tables, ABadRowNamesItsKey) {
  const std::vector<std::pair<Assignments, std::string>> cases{
      {{{"weapons.bow.pellets", "0"}}, "weapons.bow.pellets: '0' is outside 1 to 32"},
      {{{"weapons.bow.kind", "beam"}}, "weapons.bow.kind: 'beam' is not one of hitscan"},
      {{{"classes.scout.weapons", "bow"}}, "classes.scout.weapons: 'bow' is not one of"},
      {{{"classes.scout.abilities", "dash"}}, "classes.scout.abilities: 'dash' is not one of"},
      {{{"classes.big guy.max_health", "9"}}, "classes.big guy.max_health: a name is up to"},
      {{{"abilities.jmup.uses", "2"}},
       "abilities.jmup: no class has it; did you mean abilities.jump"},
      {{{"weapons.rifel.damage", "2"}}, "did you mean weapons.rifle"},
      {{{"skills.luck.level_xp", "5,many"}}, "skills.luck.level_xp: 'many' is not a number"},
      {{{"weapons.shotgun.falloff_end", "9"}}, "weapons.shotgun.falloff_end: is before"}};
  for (const auto& [values, message] : cases) {
    SimSettings settings;
    const Result<> result = configure(settings, values);
    ASSERT_FALSE(result) << message;
    EXPECT_THAT(result.error().message, HasSubstr(message));
  }
}

TEST(Tables, FullOnesComeThroughTheirListOfSettingsWithTheSameNumbers) {
  SimSettings source;
  SettingTable table;
  describe(table, source);
  for (const std::string section : {"weapons", "skills", "classes", "abilities"}) {
    Result<> added;
    // From the last letter back, so that they are not in alphabetical order.
    for (char letter = 'z'; added; --letter)
      added = table.declare(section + "." + letter + "_row.");
    EXPECT_THAT(added.error().message, HasSubstr("a config may add only"));
  }
  ASSERT_TRUE(table.set("classes.soldier.weapons", "x_row,z_row"));
  Assignments sent;
  for (const Setting& setting : table.all()) sent.emplace_back(setting.key, setting.print());
  SimSettings copy;
  ASSERT_TRUE(configure(copy, sent));
  EXPECT_EQ(copy.weapons.size(), max_weapons);
  EXPECT_EQ(copy.classes[PlayerClass::soldier].weapons,
            source.classes[PlayerClass::soldier].weapons);
  EXPECT_EQ(copy.abilities.find("y_row").value(), source.abilities.find("y_row").value());
}

}  // namespace
}  // namespace tallyho::test
