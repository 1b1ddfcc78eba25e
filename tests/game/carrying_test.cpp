#include "tests/game/scene.hpp"

namespace tallyho::game {
namespace {

class Carrying : public SceneTest {
 protected:
  static constexpr EntityId hen = first_chicken_id;
  static constexpr EntityId fox = first_fox_id;
  static constexpr Vec3 red_coop{-600, 600, 0};
  static constexpr Vec3 blue_coop{600, 600, 0};

  Carrying() {
    settings.animals.chicken.speed = settings.animals.fox.wander_speed = 0;
    spawns.chickens = {{.position = {40, 0, 0}}};
    spawns.foxes = {{.position = {400, 0, 0}}};
  }

  void use(Slot slot) {
    press(slot, Button::use);
    run(1);
  }

  Slot add_carrier(int with_health = 100) {
    const Slot slot = soldier(red, {0, 0, 0}, with_health);
    use(slot);
    EXPECT_EQ(entity(slot)->status.link, hen);
    return slot;
  }

  FoxState fox_state() { return match().animals().fox(0).state; }
};

TEST_F(Carrying, UsePicksUpCarriesAndPutsDown) {
  const Slot ada = add_carrier();
  put(ada, {-300, -300, 0}, 100);
  run(1);
  EXPECT_LT(distance(entity(hen)->pose.position, position(ada)), 64);
  use(ada);
  run(second);
  EXPECT_EQ(entity(ada)->status.link, no_entity);
  EXPECT_LT(distance(entity(hen)->pose.position, position(ada)), 64);
}

TEST_F(Carrying, NeedsAFreshPressWithinReach) {
  const Slot ada = soldier(red, {-100, 0, 0});
  command(ada).input.buttons = bit_of(Button::use);
  run(1);
  put(ada, {0, 0, 0}, 100);
  run(second);
  EXPECT_EQ(count(EventType::picked_up), 0);
}

TEST_F(Carrying, IsNotForTheDownedOrSpectators) {
  yard.spawns = {{{.position = {0, 0, 0}}}};
  use(soldier(red, {0, 0, 0}, 0));
  use(join({"cy", Team::spectator}));
  EXPECT_EQ(count(EventType::picked_up), 0);
}

TEST_F(Carrying, GoingDownLeavingOrChangingSideDropsIt) {
  const Slot shooter = soldier(blue, {-300, 0, 0});
  add_carrier(15);
  press(shooter, Button::fire);
  EXPECT_EQ(count(EventType::put_down), 1);
  run(second);
  leave(add_carrier());
  EXPECT_EQ(count(EventType::put_down), 2);
  run(second);
  match().choose(add_carrier(), blue, PlayerClass::soldier);
  EXPECT_EQ(count(EventType::put_down), 3);
}

TEST_F(Carrying, AFreeChangeOfClassTakesNoChickenToTheSpawnPoint) {
  yard.spawns = {{{.position = {0, 0, 0}}}};
  const Slot ada = join({"ada", red});
  use(ada);
  match().choose(ada, red, PlayerClass::medic);
  EXPECT_EQ(health(ada), 100);
  EXPECT_EQ(count(EventType::put_down), 1);
}

TEST_F(Carrying, AChickenScoresFiveInTheCarriersOwnCoopOnly) {
  const Slot ada = add_carrier();
  put(ada, blue_coop, 100);
  run(second);
  EXPECT_EQ(score(ada), 0);
  put(ada, red_coop, 100);
  run(second);
  EXPECT_EQ(score(ada), 5);
  EXPECT_EQ(match().team_score(red), 5);
  EXPECT_EQ(last(EventType::chicken_delivered).target, hen);
  EXPECT_EQ(entity(hen), nullptr);
}

TEST_F(Carrying, AFoxCanBeHeldButScoresNothing) {
  const Slot ada = soldier(red, {360, 0, 0});
  use(ada);
  put(ada, red_coop, 100);
  run(second);
  EXPECT_EQ(fox_state(), FoxState::held);
  EXPECT_EQ(score(ada), 0);
}

class FoxShot : public Carrying {
 protected:
  /// Ada watches from the side as the fox sets off for its den with the hen.
  Slot watch_the_theft() {
    settings.animals.fox.harmless_ms = 0;
    const Slot ada = soldier(red, {-400, 200, 0});
    run_until(EventType::chicken_caught);
    run(second / 2);
    return ada;
  }

  Vec3 fox_flank() { return entity(fox)->pose.position + up * 14; }
};

TEST_F(FoxShot, DropsItsChicken) {
  const Slot ada = watch_the_theft();
  aim_at(ada, fox_flank());
  press(ada, Button::fire);
  EXPECT_EQ(fox_state(), FoxState::wander);
  EXPECT_EQ(entity(hen)->status.link, no_entity);
}

TEST_F(FoxShot, IsJudgedWhereTheFoxWasSeen) {
  const Slot ada = watch_the_theft();
  aim_at(ada, fox_flank());
  run(15);
  command(ada).rewind = 16 * rewind_steps_per_tick;
  press(ada, Button::fire);
  EXPECT_EQ(fox_state(), FoxState::wander);
}

TEST_F(FoxShot, IsStoppedByAnEnemyInTheWay) {
  const Slot ada = watch_the_theft();
  const Slot bob = soldier(blue, horizontal(lerp(position(ada), fox_flank(), 0.5F)));
  aim_at(ada, fox_flank());
  press(ada, Button::fire);
  EXPECT_EQ(health(bob), 85);
  EXPECT_EQ(fox_state(), FoxState::carry);
}

}  // namespace
}  // namespace tallyho::game
