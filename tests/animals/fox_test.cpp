#include <set>

#include <gtest/gtest.h>

#include "tests/animals/yard.hpp"

namespace tallyho::test {
namespace {

constexpr EntityId hen = first_chicken_id;
constexpr EntityId second_hen = first_chicken_id + 1;
constexpr Slot farmer = 3;
/// 0.1 s, rounded up.
constexpr int think_ticks = 7;

Geometry floor_split_in_two() { return floor_with(600, {{{-8, -600, 0}, {8, 600, 128}}}); }

TEST(Fox, IsHarmlessForTenSeconds) {
  Yard yard(floor_with(500));
  for (const int tick_rate : {20, 64, 128}) {
    yard.sim.tick_rate = tick_rate;
    yard.start({{0, 0, 0}}, {{30, 0, 0}});
    EXPECT_EQ(yard.fox().state, FoxState::wander);
    EXPECT_EQ(yard.run_until(FoxState::hunt), 10 * tick_rate);
    EXPECT_EQ(yard.count(EventType::chicken_caught), 0);
  }
}

TEST(Fox, TriesAgainEverySecondWhileInTheAir) {
  Yard yard(floor_with(500));
  yard.sim.movement.gravity = 8;
  // It falls for 11.5 s.
  yard.start({{0, 0, 529}}, {{300, 0, 0}});
  EXPECT_NEAR(yard.run_until([&] { return yard.entity(first_fox_id).pose.on_ground; }),
              ticks_in(11.5), 2);
  yard.start({{0, 0, 529}}, {{300, 0, 0}});
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(12));
}

TEST(Fox, TakesTheNearestChickenEvenBehindItAndThroughAWall) {
  Yard yard(floor_with_door(600));
  for (const float scale : {1.0F, 3.0F, 8.0F}) {
    yard.start({{30, 300, 0}}, {{30 + 62 * scale, 300, 0}, {30 - 60 * scale, 300, 0}});
    yard.run_until(FoxState::hunt);
    EXPECT_EQ(yard.fox().prey, second_hen);
  }
}

TEST(Fox, SensesNoFurtherThan9999Units) {
  Yard yard(Geometry{{{{{-64, 64, -16}, {10100, 192, 0}}}}});
  for (const float away : {9998.0F, 10000.0F}) {
    yard.start({{0, 128, 0}}, {{away, 128, 0}});
    yard.run(ticks_in(11));
    EXPECT_EQ(yard.fox().prey, away < 9999 ? hen : no_entity);
  }
}

TEST(Fox, SkipsFoxesAndHeldChickens) {
  Yard yard(floor_with(500));
  yard.start({{0, 0, 0}, {-40, 0, 0}}, {{100, 0, 0}, {400, 0, 0}});
  yard.animals->pick_up(farmer, hen, yard.events);
  yard.run(ticks_in(10));
  EXPECT_EQ(yard.fox(0).prey, second_hen);
  EXPECT_EQ(yard.fox(1).prey, no_entity);
}

TEST(Fox, SkipsChickensInTheirThirdStage) {
  Yard yard(floor_with(500));
  for (const int harmless_ms : {79900, 80000}) {
    yard.settings.fox.harmless_ms = harmless_ms;
    yard.start({{0, 0, 0}}, {{400, 0, 0}});
    EXPECT_EQ(yard.run_until(FoxState::hunt) > 0, harmless_ms < 80000);
  }
}

TEST(Fox, LooksAgainFiveSecondsAfterFindingNoPrey) {
  Yard yard(floor_with(500));
  yard.start({{0, 0, 0}}, {{400, 0, 0}});
  yard.animals->pick_up(farmer, hen, yard.events);
  yard.run(ticks_in(10));
  yard.animals->put_down(farmer, yard.events);
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(5));
}

TEST(Fox, NeverSharesAChickenWithAnother) {
  Yard yard(floor_with_door(500), {{400, 400, 0}});
  yard.settings = {.foxes = 12, .chickens = 7};
  yard.level.foxes = markers_at({{-300, 0, 0}});
  yard.level.chickens = markers_at({{300, -300, 0}, {-300, 300, 0}});
  yard.populate();
  const auto shared = [&] {
    std::set<EntityId> claimed;
    for (int i = 0; i < 12; ++i) {
      if (yard.fox(i).prey != no_entity && !claimed.insert(yard.fox(i).prey).second) return true;
    }
    return false;
  };
  EXPECT_EQ(yard.run_until(shared, ticks_in(60)), -1);
  EXPECT_GT(yard.count(EventType::chicken_lost), 20);
}

TEST(Fox, NoticesThatItsPreyIsHeldAtItsNextThoughtATenthOfASecondOn) {
  Yard yard(floor_with(500));
  yard.start({{-400, 0, 0}}, {{400, 0, 0}});
  yard.run_until(FoxState::hunt);
  yard.run(1);
  yard.animals->pick_up(farmer, hen, yard.events);
  EXPECT_EQ(yard.run_until(FoxState::wander), think_ticks);
  EXPECT_EQ(yard.fox().prey, no_entity);

  yard.animals->put_down(farmer, yard.events);
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(5));
  EXPECT_EQ(yard.fox().prey, hen);
}

TEST(Fox, DoesNotFollowItsClaimToTheChickenThatReplacesIt) {
  Yard yard(floor_with(500));
  yard.settings.foxes = yard.settings.chickens = 1;
  yard.level.foxes = markers_at({{-400, 0, 0}});
  yard.level.chickens = markers_at({{400, 0, 0}});
  yard.populate();
  yard.run_until(FoxState::hunt);
  yard.animals->pick_up(farmer, hen, yard.events);
  yard.animals->deliver(farmer, Team::red, yard.events);
  yard.run(think_ticks);
  EXPECT_EQ(yard.fox().state, FoxState::wander);
}

TEST(Fox, RunsStraightAtPreyThatItCanReachDirectly) {
  Yard yard(floor_with(500), {{0, 400, 0}});
  yard.start({{-400, -300, 0}}, {{400, 300, 0}});
  yard.run(ticks_in(12));
  EXPECT_EQ(yard.fox().path.size(), 1U);
  EXPECT_LT(distance(yard.fox().position, Vec3{-400, -300, 0} + Vec3{0.8F, 0.6F, 0} * 480), 1);
}

TEST(Fox, RunsRoundAWallByTheCornersOfItsPath) {
  Yard yard(floor_with_door(500), {{400, -400, 0}});
  yard.start({{-100, 400, 0}}, {{100, 400, 0}});
  yard.run(ticks_in(10) + 1);
  ASSERT_GT(yard.fox().path.size(), 1U);
  EXPECT_LT(std::abs(yard.fox().path.front().y), 32);
  EXPECT_NEAR(yard.run_until(FoxState::carry), ticks_in(800.0 / 240), 10);
}

TEST(Fox, CatchesNothingThroughAWall) {
  Yard yard(floor_with_door(500), {{400, -400, 0}});
  yard.settings.fox.catch_range = 100;
  yard.start({{-30, 400, 0}}, {{30, 400, 0}});
  yard.run_until(FoxState::carry);
  EXPECT_GT(yard.fox().position.x, 0);
}

TEST(Fox, PassesOverPreyWithNoCompletePathForThirtySeconds) {
  Yard yard(floor_split_in_two());
  // Looking every tick shows just when the chicken is fair game again.
  yard.settings.fox.hunt_delay_ms = 1;
  yard.start({{-100, 0, 0}}, {{100, 0, 0}});
  yard.run_until(FoxState::hunt);
  EXPECT_EQ(yard.run_until(FoxState::wander), 1);
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(30));
}

TEST(Fox, TurnsToFurtherPreyAfterPassingOneOver) {
  Yard yard(floor_split_in_two());
  yard.start({{-100, 0, 0}}, {{100, 0, 0}, {-500, 0, 0}});
  yard.run_until(FoxState::hunt);
  EXPECT_EQ(yard.fox().prey, hen);
  yard.run_until(FoxState::wander);
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(5));
  EXPECT_EQ(yard.fox().prey, second_hen);
}

TEST(Fox, IsStuckWhenItMovesUnderSixteenUnitsInASecond) {
  Yard yard(floor_with(500));
  yard.settings.fox.hunt_speed = 16.5F;
  yard.start({{0, 0, 0}}, {{400, 0, 0}});
  yard.run_until(FoxState::hunt);
  EXPECT_EQ(yard.run_until(FoxState::wander, ticks_in(5)), -1);

  yard.settings.fox.hunt_speed = 15.5F;
  yard.start({{0, 0, 0}}, {{400, 0, 0}});
  yard.run_until(FoxState::hunt);
  EXPECT_EQ(yard.run_until(FoxState::wander), ticks_in(1));
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(30));
}

TEST(Fox, ReleasesItsClaimWhenGrabbed) {
  Yard yard(floor_with(500));
  yard.start({{0, 0, 0}, {-400, 0, 0}}, {{400, 0, 0}});
  yard.run_until(FoxState::hunt);
  yard.animals->pick_up(farmer, first_fox_id, yard.events);
  EXPECT_EQ(yard.fox(0).prey, no_entity);
  yard.run(ticks_in(5));
  EXPECT_EQ(yard.fox(1).prey, hen);
}

TEST(Fox, CarriesItsCatchToTheNearestDenThatItCanReach) {
  Yard yard(floor_split_in_two(), {{-500, -500, 0}, {50, 0, 0}, {-300, 300, 0}});
  yard.start({{-300, 0, 0}}, {{-100, 0, 0}});
  yard.run_until(FoxState::carry);
  EXPECT_EQ(yard.count(EventType::chicken_caught), 1);
  yard.run(ticks_in(1));
  EXPECT_EQ(yard.entity(hen).status.link, first_fox_id);
  EXPECT_EQ(yard.entity(first_fox_id).status.link, hen);
  EXPECT_EQ(horizontal(yard.entity(hen).pose.position), horizontal(yard.fox().position));

  yard.run_until(FoxState::wander);
  EXPECT_LE(distance(yard.fox().position, {-300, 300, 0}), 32);
  EXPECT_EQ(yard.entity(hen).id, no_entity);
  ASSERT_EQ(yard.events.back().type, EventType::chicken_lost);
  EXPECT_EQ(yard.events.back().actor, first_fox_id);
  EXPECT_EQ(yard.events.back().target, hen);
}

void expect_chicken_dropped(Yard& yard) {
  EXPECT_EQ(yard.fox().prey, no_entity);
  EXPECT_EQ(yard.entity(hen).status.link, no_entity);
  EXPECT_TRUE(yard.entity(hen).pose.on_ground);
  EXPECT_EQ(yard.count(EventType::chicken_lost), 0);
}

TEST(Fox, DropsItsCatchWhenShotGrabbedOrStuck) {
  Yard yard(floor_with(500), {{-400, 0, 0}});
  const auto catch_one = [&] {
    yard.start({{0, 0, 0}}, {{100, 0, 0}});
    ASSERT_GT(yard.run_until(FoxState::carry), 0);
  };
  catch_one();
  yard.animals->shoot(first_fox_id);
  expect_chicken_dropped(yard);
  EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(5));

  catch_one();
  yard.animals->pick_up(farmer, first_fox_id, yard.events);
  expect_chicken_dropped(yard);

  yard.settings.fox.carry_speed = 10;
  catch_one();
  EXPECT_EQ(yard.run_until(FoxState::wander), ticks_in(1));
  expect_chicken_dropped(yard);
}

TEST(Fox, DropsItsCatchWhenNoDenConnects) {
  Yard yard(floor_split_in_two(), {{300, 0, 0}});
  yard.start({{-300, 0, 0}}, {{-100, 0, 0}});
  yard.run(ticks_in(12));
  EXPECT_EQ(yard.count(EventType::chicken_caught), 1);
  expect_chicken_dropped(yard);
}

TEST(Fox, NeedsFiveSecondsAfterBeingPutDownOrTheRestOfItsHarmlessTen) {
  Yard yard(floor_with(500));
  struct Case {
    int grabbed_at, put_down_at, hunts_at;
  };
  for (const auto [grabbed_at, put_down_at, hunts_at] :
       {Case{1, 2, 10}, {1, 9, 14}, {9, 20, 25}, {11, 11, 16}}) {
    yard.start({{-400, 0, 0}}, {{400, 0, 0}});
    yard.run(ticks_in(grabbed_at));
    yard.animals->pick_up(farmer, first_fox_id, yard.events);
    yard.run(ticks_in(put_down_at - grabbed_at));
    EXPECT_EQ(yard.fox().state, FoxState::held);
    yard.animals->put_down(farmer, yard.events);
    EXPECT_EQ(yard.fox().state, FoxState::wander);
    EXPECT_EQ(yard.run_until(FoxState::hunt), ticks_in(hunts_at - put_down_at));
  }
}

TEST(Fox, WaitsItsTurnForAPathSearchWithoutBeingStuck) {
  Yard yard(floor_with_door(500), {{400, -400, 0}});
  yard.settings.path_searches_per_tick = 1;
  yard.sim.tick_rate = 20;
  constexpr int pairs = 30;
  yard.start(std::vector<Vec3>(pairs, {-100, 400, 0}), std::vector<Vec3>(pairs, {100, 400, 0}));
  yard.run_until(FoxState::hunt);
  for (int tick = 1; tick <= pairs; ++tick) {
    yard.run(1);
    int running = 0;
    for (int i = 0; i < pairs; ++i) running += yard.fox(i).path.empty() ? 0 : 1;
    EXPECT_EQ(running, tick);
  }
}

}  // namespace
}  // namespace tallyho::test
