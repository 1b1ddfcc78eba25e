#include <gtest/gtest.h>

#include "shared/util/error.hpp"
#include "tests/movement/runner.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::test {
namespace {

std::string field_changed_by(const std::function<void(PlayerState&)>& change) {
  PlayerState changed;
  change(changed);
  return first_difference({}, changed).value_or(StateDifference{"none"}).field;
}

TEST(FirstDifference, NamesTheFirstFieldInWhichAnyBitDiffers) {
  EXPECT_EQ(field_changed_by([](PlayerState&) {}), "none");
  EXPECT_EQ(field_changed_by([](PlayerState& s) { s.velocity.y = -0.0F; }), "velocity.y");
  EXPECT_EQ(field_changed_by([](PlayerState& s) { s.yaw = s.pitch = 1; }), "yaw");
  EXPECT_EQ(field_changed_by([](PlayerState& s) { s.vault.to.z = 1; }), "vault.to.z");
  EXPECT_EQ(field_changed_by([](PlayerState& s) { s.timers(Ability::jump).wait_ticks = 1; }),
            "jump.wait_ticks");

  const auto difference = first_difference({}, {.duck = Duck::ducking}).value_or(StateDifference{});
  EXPECT_EQ(difference.first, 3);
  EXPECT_EQ(difference.second, 1);
}

TEST(SimSettings, EachOneReadsBackWhatItPrints) {
  SimSettings source;
  source.abilities[Ability::rifle].blocks = {Ability::walk, Ability::pack};
  source.abilities[Ability::jump].blocks = {};
  SimSettings copy;
  SettingTable from;
  SettingTable to;
  describe(from, source);
  describe(to, copy);
  for (const Setting& setting : from.all()) {
    ASSERT_TRUE(to.set(setting.key, setting.print()));
    EXPECT_EQ(to.find(setting.key)->print(), setting.print());
  }
  EXPECT_EQ(to.find("abilities.rifle.blocks")->print(), "walk,pack");
  EXPECT_EQ(to.find("abilities.vault.blocks")->print(), "all");
  EXPECT_TRUE(copy.abilities[Ability::jump].blocks.empty());
}

TEST(SimSettings, NoTwoKeysShareAVariableUnlessOneIsMarkedAsTheOthersAlias) {
  SimSettings settings;
  SettingTable table;
  describe(table, settings);
  const auto print_all = [&] {
    std::vector<std::string> values;
    for (const Setting& setting : table.all()) values.push_back(setting.print());
    return values;
  };
  for (std::size_t i = 0; i < table.all().size(); ++i) {
    const Setting& setting = table.all()[i];
    if (setting.type != SettingType::number) continue;
    std::vector<std::string> expected = print_all();
    or_throw(setting.parse(split(setting.allowed, " ").back()));
    const auto listed_key = [](const Setting& one) {
      return one.same_as.empty() ? one.key : one.same_as;
    };
    for (std::size_t other = 0; other < expected.size(); ++other) {
      if (listed_key(table.all()[other]) == listed_key(setting)) expected[other] = setting.print();
    }
    ASSERT_EQ(print_all(), expected) << setting.key;
  }
}

TEST(SimSettings, AnUnknownAbilityIsNamed) {
  const std::string error = error_from([] { Runner().set("abilities.fly.blocks=jump,swim"); });
  EXPECT_TRUE(error.starts_with("abilities.fly.blocks: 'swim' is not one of walk, vault")) << error;
}

}  // namespace
}  // namespace tallyho::test
