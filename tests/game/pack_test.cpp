#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

/// Ada, a red medic, throws packs at whoever stands at `in_front`.
class Pack : public SceneTest {
 protected:
  static constexpr Vec3 in_front{70, 0, 0};
  static constexpr Vec3 far_away{0, -400, 0};

  Pack() {
    settings.sim.charge.pack_cost_percent = settings.sim.charge.cheap_pack_cost_percent = 0;
  }

  void add_ada(int with_xp = 0) { ada = medic(red, {0, 0, 0}, 100, with_xp); }

  void throw_pack() {
    press(ada, Button::special);
    run(second / 2);
  }

  /// Loses 80 health to their own grenade, and comes over to Ada.
  Slot add_self_harmer(int with_health) {
    const Slot slot = soldier(red, {400, 0, 0}, with_health);
    look(slot, 0, 90);
    press(slot, Button::special);
    run(5 * second);
    look(slot, 180);
    command(slot).input.forward = full_axis;
    run_until([&] { return position(slot).x < 130; });
    command(slot).input.forward = 0;
    run(second);
    return slot;
  }

  Slot ada = 0;
};

TEST_F(Pack, HealsTwentyUpToMaxHealth) {
  add_ada();
  const Slot bob = soldier(red, in_front, 65);
  throw_pack();
  EXPECT_EQ(health(bob), 85);
  EXPECT_TRUE(match().bodies().empty());
  throw_pack();
  EXPECT_EQ(health(bob), 100);
  EXPECT_EQ(last(EventType::pack_taken).value, 15);
  throw_pack();
  EXPECT_EQ(match().bodies().size(), 1U) << "nobody at their cap takes a pack";
}

TEST_F(Pack, HealsAMedicToTwelvePercentOverMaxRoundedDown) {
  settings.combat.max_health = 105;
  add_ada();
  const Slot bob = medic(red, in_front, 105);
  throw_pack();
  EXPECT_EQ(health(bob), 117);
  EXPECT_EQ(count(EventType::pack_credited), 0);
}

TEST_F(Pack, HealsEnemiesAndMedicsForNoCredit) {
  add_ada();
  const Slot enemy = soldier(blue, in_front, 80);
  throw_pack();
  EXPECT_EQ(health(enemy), 100);
  const Slot colleague = medic(red, in_front, 50);
  throw_pack();
  EXPECT_EQ(health(colleague), 70);
  EXPECT_EQ(xp(ada), 0);
  EXPECT_EQ(score(ada), 0);
}

TEST_F(Pack, GoesToTheNearestOfTheLiving) {
  add_ada();
  soldier(red, {48, 0, 0}, 0);
  soldier(red, {48, 20, 0}, 50);
  const Slot nearest = soldier(red, {48, -10, 0}, 50);
  throw_pack();
  EXPECT_EQ(count(EventType::pack_taken), 1);
  EXPECT_EQ(health(nearest), 70);
}

TEST_F(Pack, IsNotTakenThroughAWall) {
  settings.medic.pack_thrower_wait_ms = 60000;
  add_wall(60);
  add_ada();
  const Slot bob = soldier(red, {61 + 15, 0, 0}, 50);
  throw_pack();
  run(2 * second);
  EXPECT_EQ(health(bob), 50);
  const Vec3 pack = match().bodies()[0].motion.position;
  put(bob, {2 * pack.x - position(bob).x, 0, 0}, 50);
  run(1);
  EXPECT_EQ(health(bob), 70) << "the same gap, on the open side";
}

TEST_F(Pack, IsNotTakenByItsThrowerInTheFirstSecond) {
  add_wall(16);
  add_ada();
  press(ada, Button::special);
  EXPECT_EQ(run_until(EventType::pack_taken), second);
  EXPECT_EQ(xp(ada), 0);
}

TEST_F(Pack, CanBeTakenForThirtySecondsThenSinksForFour) {
  add_ada();
  const Slot bob = soldier(red, far_away, 50);
  const Slot cy = medic(red, {0, 300, 0});
  command(cy).input.buttons = bit_of(Button::special);
  press(ada, Button::special);
  run(30 * second - 2);
  put(bob, horizontal(match().bodies()[0].motion.position), 50);
  run(1);
  EXPECT_EQ(health(bob), 70);

  const Body other = match().bodies()[0];
  put(bob, horizontal(other.motion.position), 50);
  run(2 * second);
  EXPECT_EQ(health(bob), 50);
  EXPECT_EQ(entity(other.id)->status.state, 1);
  EXPECT_NEAR(entity(other.id)->pose.position.z, 0, 0.5F);
  EXPECT_EQ(run_until([&] { return entity(other.id) == nullptr; }), 2 * second + 1);
}

TEST_F(Pack, EarnsOneXpEachAndOneScoreOnTheFirstFifthAndNinth) {
  add_ada();
  const Slot bob = soldier(red, in_front);
  int thrown = 0;
  for (const int expected_score : {1, 1, 1, 1, 2, 2, 2, 2, 3}) {
    put(bob, in_front, 50);
    const int before = score(ada);
    throw_pack();
    EXPECT_EQ(xp(ada), ++thrown);
    EXPECT_EQ(score(ada), expected_score);
    const Event credit = last(EventType::pack_credited);
    EXPECT_EQ(credit.actor, ada);
    EXPECT_EQ(credit.target, bob);
    EXPECT_EQ(credit.value, expected_score - before);
  }
  EXPECT_EQ(match().team_score(red), 3);
}

TEST_F(Pack, EarnsNothingForWhoeverTakesTheThrowersSlot) {
  add_ada();
  throw_pack();
  leave(ada);
  const Slot heir = medic(red, far_away);
  ASSERT_EQ(heir, ada);
  const Slot bob = soldier(red, in_front, 50);
  run(1);
  EXPECT_EQ(health(bob), 70);
  EXPECT_EQ(xp(heir), 0);
  EXPECT_EQ(match().team_score(red), 0);
}

TEST_F(Pack, EarnsNothingOnceItsThrowerHasChangedTeam) {
  add_ada();
  throw_pack();
  match().choose(ada, blue, PlayerClass::medic);
  const Slot bob = soldier(red, in_front, 50);
  run(1);
  EXPECT_EQ(health(bob), 70);
  EXPECT_EQ(xp(ada), 0);
}

TEST_F(Pack, EarnsNothingFromItsThrowerTurnedSoldier) {
  add_ada();
  throw_pack();
  match().choose(ada, red, PlayerClass::soldier);
  run_until(EventType::spawned);
  put(ada, in_front, 50);
  run(1);
  EXPECT_EQ(health(ada), 70);
  EXPECT_EQ(xp(ada), 0);
}

TEST_F(Pack, EarnsNothingForHealingSelfHarm) {
  add_ada();
  const Slot bob = add_self_harmer(100);
  throw_pack();
  EXPECT_EQ(health(bob), 40);
  EXPECT_EQ(xp(ada), 0);
  EXPECT_EQ(score(ada), 0);
}

TEST_F(Pack, OneScratchFromAnEnemyEarnsOnce) {
  add_ada();
  const Slot bob = add_self_harmer(99);
  for (int i = 0; i < 4; ++i) throw_pack();
  EXPECT_EQ(health(bob), 99);
  EXPECT_EQ(xp(ada), 1);
}

TEST_F(Pack, SelfHarmEarnsWhenTheSettingSaysSo) {
  settings.medic.credit_self_inflicted = true;
  add_ada();
  add_self_harmer(100);
  throw_pack();
  EXPECT_EQ(xp(ada), 1);
}

TEST_F(Pack, EarnsForHealingWhatAnEnemyShotAway) {
  add_ada();
  soldier(red, in_front);
  const Slot enemy = soldier(blue, {300, 0, 0});
  look(enemy, 180);
  press(enemy, Button::fire);
  throw_pack();
  EXPECT_EQ(xp(ada), 1);
}

TEST_F(Pack, LevelsComeAtTheirXpAtOnceAndAreAnnounced) {
  int level = 0;
  for (const int needed : {20, 50, 90, 140}) {
    add_ada(needed - 2);
    soldier(red, in_front, 60);
    throw_pack();
    EXPECT_EQ(player(ada).standing.skills[0].level, level);
    EXPECT_EQ(count(EventType::level_up), level);
    throw_pack();
    EXPECT_EQ(player(ada).standing.skills[0].level, ++level);
    EXPECT_EQ(player(ada).state.first_aid_level, level);
    EXPECT_EQ(player(ada).interventions.latest, Intervention::level_up);
    EXPECT_EQ(last(EventType::level_up).value, level);
    leave(ada);
  }
}

}  // namespace
}  // namespace tallyho::game
