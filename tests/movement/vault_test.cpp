#include <gtest/gtest.h>

#include "shared/sim/movement/abilities.hpp"
#include "tests/movement/runner.hpp"

namespace tallyho::test {
namespace {

constexpr Input vault_key{.buttons = bit_of(Button::jump)};
constexpr Box before_fence{{-32, -64, 0}, {32, 64, 56}};
constexpr Box behind_fence{{96, -64, 0}, {224, 64, 56}};

/// A fence across x = 40, with a vault over it. The floor comes last among the solids.
Geometry fenced_yard(std::vector<Brush> more = {}, float fence_height = 48) {
  more.push_back(block({40, -999, 0}, {48, 999, fence_height}));
  Geometry geometry = yard(std::move(more));
  geometry.vaults.push_back({before_fence, {{behind_fence}}});
  return geometry;
}

AbilitySet fired_by_jump(Geometry geometry, Vec3 position = {}, double yaw = 0) {
  return Runner(std::move(geometry), position).tick(facing(yaw, vault_key));
}

TEST(Vault, LandingsMatchTheirTable) {
  const auto rows = read_vectors("vault_landing.csv");
  ASSERT_GT(rows.size(), 40U);
  for (const VectorRow& row : rows) {
    const auto landing =
        vault_landing({row.vector("trigger_min_"), row.vector("trigger_max_")},
                      {{row.vector("zone_min_"), row.vector("zone_max_")}, row.number("weight")},
                      row.vector("feet_"), direction_of(from_degrees(row.number("yaw"))));
    ASSERT_EQ(landing.has_value(), row.number("want_hit") != 0) << &row - rows.data();
    if (!landing) continue;
    EXPECT_LT(distance(*landing, row.vector("want_")), 0.01) << &row - rows.data();
  }
}

TEST(Vault, ArrivesAfterHalfASecondWithTheSpeedThatItCameInWith) {
  for (const int rate : {20, 64, 128}) {
    Runner runner(fenced_yard(), {}, {250, 0, 0});
    runner.settings.tick_rate = rate;
    EXPECT_EQ(runner.tick(vault_key), AbilitySet{Ability::vault});
    const auto landed = [&] { return runner.state.on_ground || runner.in_solid(); };
    EXPECT_EQ(1 + runner.run_until(landed, facing(90, forward)), rate / 2);
    EXPECT_LT(distance(runner.state.position, {160, 0, 0}), 0.1);
    EXPECT_EQ(runner.state.velocity, (Vec3{250, 0, 0}));
    EXPECT_EQ(runner.state.vault, VaultArc{});
  }
}

TEST(Vault, FacingArrivesTogetherWithPosition) {
  Runner runner(fenced_yard());
  runner.tick(facing(40, vault_key));
  runner.run(15);
  EXPECT_NEAR(to_degrees(runner.state.yaw), 30, 0.1);
  runner.run(16);
  EXPECT_NEAR(to_degrees(runner.state.yaw), 20, 0.1);
  EXPECT_NEAR(to_degrees(yaw_of(runner.state.position)), 20, 0.1);
}

TEST(Vault, ClearsAFenceThatThePlayerHasRunInto) {
  for (const int rate : {20, 21, 33, 64, 128}) {
    Runner runner(fenced_yard());
    runner.settings.tick_rate = rate;
    runner.run(rate, forward);
    EXPECT_EQ(runner.tick(vault_key), AbilitySet{Ability::vault}) << rate;
  }
}

TEST(Vault, BlocksEverythingWhileItLasts) {
  Runner runner(fenced_yard());
  runner.tick(vault_key);
  for (const Ability ability : {Ability::jump, Ability::rifle, Ability::grenade}) {
    EXPECT_EQ(Runner(runner).ticks_until_ready(ability), 32);
  }
  EXPECT_TRUE(runner.tick(press(Button::fly)).empty());
}

TEST(Vault, KeepsTheHullThatItsArcWasSweptWith) {
  Runner runner(fenced_yard({block({-99, -99, 100}, {299, 99, 110})}));
  runner.state.duck = Duck::ducked;
  EXPECT_EQ(runner.tick(press(Button::crouch, vault_key)), AbilitySet{Ability::vault});
  runner.run(31);
  EXPECT_EQ(runner.state.duck, Duck::ducked);
  EXPECT_NEAR(runner.state.position.x, 160, 0.1);
}

TEST(Vault, SettlesOntoGroundAboveOrBelow) {
  for (const float height : {-40.0F, 32.0F}) {
    Geometry geometry = fenced_yard();
    geometry.solids.back() = block({-99, -99, -99}, {48, 99, 0});
    geometry.solids.push_back(block({48, -99, -99}, {299, 99, height}));
    Runner runner(geometry);
    runner.run(32, vault_key);
    EXPECT_LT(distance(runner.state.position, {160, 0, height}), 0.1);
  }
}

TEST(Vault, TriesExtraZonesInOrder) {
  Geometry geometry = fenced_yard({block({96, -99, 0}, {224, 20, 200})});
  geometry.vaults[0].zones.push_back({{{96, 100, 0}, {324, 300, 56}}});
  geometry.vaults[0].zones.push_back({{{-300, -64, 0}, {-200, 64, 56}}});
  geometry.vaults[0].zones.push_back({{{96, 400, 0}, {224, 500, 56}}});
  Runner runner(geometry);
  runner.run(32, facing(45, vault_key));
  EXPECT_TRUE(geometry.vaults[0].zones[1].bounds.contains(runner.state.position));
}

TEST(Vault, ThePressFallsThroughToAJumpWhenThereIsNoWay) {
  const AbilitySet jump{Ability::jump};
  Geometry pit = fenced_yard();
  pit.solids.back() = block({-99, -99, -9}, {48, 99, 0});
  EXPECT_EQ(fired_by_jump(pit), jump) << "no ground";
  EXPECT_EQ(fired_by_jump(fenced_yard({block({140, -99, 30}, {180, 99, 300})})), jump) << "no room";
  EXPECT_EQ(fired_by_jump(fenced_yard({}, 73)), jump) << "a wall";
  EXPECT_EQ(fired_by_jump(fenced_yard({block({0, -99, 90}, {99, 99, 99})})), jump) << "a roof";
  EXPECT_EQ(fired_by_jump(fenced_yard(), {-48, 0, 0}), jump) << "outside the trigger";
  EXPECT_EQ(fired_by_jump(fenced_yard(), {0, 0, 5}), jump) << "in the air";
  EXPECT_EQ(fired_by_jump(fenced_yard(), {}, 90), jump) << "the ray misses";
  EXPECT_EQ(fired_by_jump(fenced_yard(), {}, 180), jump) << "facing away";
}

TEST(Vault, CannotStartWhileDuckingFlyingOrVaulting) {
  Runner ducking(fenced_yard());
  ducking.tick(press(Button::crouch));
  EXPECT_EQ(ducking.tick(vault_key), AbilitySet{Ability::jump});

  Runner flying(fenced_yard());
  flying.state.timers(Ability::fly).running_ticks = 9;
  EXPECT_FALSE(flying.tick(vault_key).contains(Ability::vault));

  Runner vaulting(fenced_yard());
  vaulting.set("abilities.vault.blocks=");
  vaulting.tick(vault_key);
  vaulting.tick();
  EXPECT_FALSE(vaulting.tick(vault_key).contains(Ability::vault));
}

TEST(Vault, APadOrATeleporterOnTheWayAbortsIt) {
  const Brush over_fence = block({40, -99, 50}, {48, 99, 99});
  Geometry with_pad = fenced_yard();
  with_pad.pads.push_back({over_fence, {0, 400, 400}});
  Geometry with_teleporter = fenced_yard();
  with_teleporter.teleporters.push_back({over_fence, {0, 500, 0}});
  for (const Geometry& geometry : {with_pad, with_teleporter}) {
    Runner runner(geometry);
    runner.run(32, vault_key);
    EXPECT_GT(runner.state.position.y, 100);
  }
}

TEST(Vault, ABlastOrDeathAbortsItWhereItIs) {
  Runner blasted(fenced_yard());
  blasted.run(16, vault_key);
  Runner killed = blasted;
  const Vec3 spot = blasted.state.position;

  knock_back(blasted.state, {0, 64, 0}, blasted.settings);
  EXPECT_EQ(blasted.tick(press(Button::fire)), AbilitySet{Ability::rifle});
  EXPECT_LT(distance(blasted.state.position, spot + Vec3{0, 1, -0.1F}), 0.01);
  EXPECT_EQ(blasted.state.vault, VaultArc{});

  knock_down(killed.state);
  killed.run_until_landed();
  EXPECT_LT(distance(killed.state.position, horizontal(spot)), 0.1);
}

}  // namespace
}  // namespace tallyho::test
