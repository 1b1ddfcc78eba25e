#include "shared/sim/weapons/weapons.hpp"

#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

class Arms : public SceneTest {
 protected:
  /// What one shot from the origin takes from an enemy who is that far away.
  int damage_at(float range) {
    const Slot ada = soldier(red, {-400, 0, 0});
    const Slot bob = soldier(blue, {range - 400, 0, 0}, 200);
    aim_at(ada, position(bob) + up * 28);
    press(ada, Button::fire);
    run(second);
    const int lost = 200 - health(bob);
    leave(ada);
    leave(bob);
    return lost;
  }
};

TEST_F(Arms, EachPelletDoesItsDamageAndSpreadMakesFarOnesMiss) {
  set({"classes.soldier.weapons=scatter", "weapons.scatter.damage=9", "weapons.scatter.pellets=6",
       "weapons.scatter.spread=4"});
  EXPECT_EQ(damage_at(100), 54);
  EXPECT_EQ(count(EventType::shot), 1);
  EXPECT_EQ(count(EventType::damaged), 1);
  int far = 0;
  for (int shot = 0; shot < 20; ++shot) far += damage_at(1000);
  // A hull of 30 by 56 is 11% of a circle with a radius of 70.
  EXPECT_NEAR(far / (20.0 * 54), 0.11, 0.07);
}

TEST_F(Arms, NoPelletStraysFurtherThanTheSpread) {
  set({"weapons.rifle.spread=4", "weapons.rifle.cooldown_ms=0"});
  add_solid({{500, -768, 0}, {510, 768, 256}});
  command(soldier(red, {0, 0, 0})).input.buttons = bit_of(Button::fire);
  run(300);
  float widest = 0;
  for (const Event& shot : events(EventType::shot))
    widest = std::max(widest, distance(shot.position, {500, 0, 50}));
  EXPECT_NEAR(widest, 34.5, 0.6);
}

TEST_F(Arms, DamageFallsOffBetweenTwoDistances) {
  set({"weapons.rifle.damage=100", "weapons.rifle.falloff_start=185",
       "weapons.rifle.falloff_end=585", "weapons.rifle.falloff_factor=0.2"});
  EXPECT_EQ(damage_at(150), 100);
  EXPECT_EQ(damage_at(400), 60);
  EXPECT_EQ(damage_at(1000), 20);
}

TEST_F(Arms, ARocketFliesStraightAndHurtsByItsHitAndItsBlast) {
  set({"classes.soldier.weapons=rocket_launcher"});
  const Slot ada = soldier(red, {-450, 0, 0});
  const Slot bob = soldier(blue, {450, 0, 0});
  const Slot cyd = soldier(blue, {435, 90, 0});
  press(ada, Button::fire);
  run(second / 2);
  const Entity* rocket = entity(last(EventType::grenade_thrown).target);
  ASSERT_NE(rocket, nullptr);
  EXPECT_EQ(rocket->status.kind, EntityKind::projectile);
  EXPECT_NEAR(rocket->pose.position.z, 50, 0.1);
  EXPECT_NEAR(run_until(EventType::grenade_exploded), second / 2.0, 3);
  EXPECT_EQ(health(bob), 10);
  EXPECT_EQ(health(cyd), 65);
  EXPECT_GT(player(cyd).state.velocity.y, 250);
  EXPECT_EQ(last(EventType::damaged).weapon, Weapon::rocket_launcher);
  EXPECT_TRUE(match().bodies().empty());
}

TEST_F(Arms, TheFastestProjectileStopsAtAThinWall) {
  set({"classes.soldier.weapons=bolt", "weapons.bolt.kind=projectile", "weapons.bolt.speed=3500"});
  add_wall(-200);
  EXPECT_EQ(damage_at(400), 0);
  EXPECT_EQ(damage_at(150), 15);
}

TEST_F(Arms, ARayWithNoBlastKnocksBackAlongItself) {
  set({"weapons.rifle.knockback=300"});
  const Slot ada = soldier(red, {0, 0, 0});
  const Slot bob = soldier(blue, {200, 0, 0});
  press(ada, Button::fire);
  EXPECT_NEAR(player(bob).state.velocity.x, 300, 1);
  EXPECT_EQ(player(bob).interventions.latest, Intervention::knockback);
}

TEST_F(Arms, AClassHasItsOwnHealthAndASkillRaisesItAndTheDamage) {
  set({"classes.scout.max_health=70", "skills.aim.level_xp=1,3", "skills.aim.kill_xp=2",
       "skills.aim.damage_factors=2", "skills.aim.health_factors=1.1"});
  const Slot ada = join({"ada", red, static_cast<PlayerClass>(2)});
  EXPECT_EQ(health(ada), 70);
  put(ada, {0, 0, 0}, 70);
  const Slot bob = soldier(blue, {200, 0, 0}, 15);
  press(ada, Button::fire);
  EXPECT_EQ(player(ada).standing.skills[1], (SkillProgress{2, 1}));
  EXPECT_EQ(last(EventType::level_up).skill, static_cast<Skill>(1));
  EXPECT_EQ(match().max_health(player(ada)), 77);
  EXPECT_TRUE(std::ranges::any_of(match().credits(), [](const Credit& credit) {
    return credit.amounts.added_skill_xp.contains("aim");
  }));
  leave(bob);
  const Slot cyd = soldier(blue, {200, 0, 0});
  run(second);
  press(ada, Button::fire);
  EXPECT_EQ(health(cyd), 70);
}

class Items : public SceneTest {
 protected:
  Items() {
    ruleset.mode = {"items", "tallyho.configure{ items = true }"};
    yard.entities = {{"item_health_large", {{"wait", "2"}}, {100, 0, 24}},
                     {"weapon_rocketlauncher", {}, {200, 0, 24}},
                     {"ammo_rockets", {{"amount", "100"}}, {300, 0, 24}},
                     {"weapon_railgun", {}, {400, 0, 24}}};
  }
};

TEST_F(Items, AreThereOnlyForAModeThatAsks) {
  ruleset.mode.reset();
  const Slot ada = soldier(red, {100, 0, 0}, 10);
  run(2);
  EXPECT_EQ(health(ada), 10);
  EXPECT_EQ(match().entities().size(), 1);
}

TEST_F(Items, HealthIsLeftByTheHealthyAndComesBackInItsTime) {
  const Slot ada = soldier(red, {100, 0, 0});
  run(2);
  EXPECT_EQ(match().entities().size(), 4);
  put(ada, {100, 0, 0}, 10);
  run(1);
  EXPECT_EQ(health(ada), 60);
  EXPECT_EQ(entity(last(EventType::item_taken).target), nullptr);
  EXPECT_EQ(run_until(EventType::item_taken), 2 * second);
  EXPECT_EQ(health(ada), 100);
}

TEST_F(Items, AWeaponIsTakenInHandFilledToItsLimitAndLostWithTheLife) {
  const Slot ada = soldier(red, {300, 0, 0});
  run(2);
  EXPECT_EQ(count(EventType::item_taken), 0) << "she has nothing to put rockets in";
  put(ada, {200, 0, 0}, 100);
  run(1);
  EXPECT_EQ(weapon_in_hand(player(ada).state, settings.sim), Weapon::rocket_launcher);
  EXPECT_EQ(player(ada).interventions.latest, Intervention::inventory);
  put(ada, {300, 0, 0}, 100);
  run(1);
  EXPECT_EQ(spare_rounds(player(ada).state, Weapon::rocket_launcher, settings.sim), 18);
  put(ada, {0, 0, 0}, 0);
  run_until(EventType::spawned);
  EXPECT_EQ(player(ada).state.inventory, Inventory{});
}

}  // namespace
}  // namespace tallyho::game
