#include <gtest/gtest.h>

#include "tests/animals/yard.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::test {
namespace {

constexpr EntityId chick = first_chicken_id;
constexpr Slot carrier = 7;

TEST(Chicken, AgesThroughThreeStagesAndIsReplaced) {
  Yard yard(floor_with(300));
  yard.level.chickens = markers_at({{100, 0, 0}});
  yard.populate();
  const auto status = [&] { return yard.entity(chick).status; };
  EXPECT_EQ(yard.run_until([&] { return status().state == 1; }), ticks_in(40));
  EXPECT_EQ(yard.run_until([&] { return status().state == 2; }), ticks_in(40));
  EXPECT_EQ(yard.run_until([&] { return status().generation == 1; }), ticks_in(10));
  EXPECT_EQ(status().state, 0);
  EXPECT_EQ(std::ssize(yard.entities()), yard.settings.chickens);
}

TEST(Chicken, LeavesEvenAPlayersHandsAndIsNotReplacedInAScenario) {
  Yard yard(floor_with(300));
  yard.level.chickens = markers_at({{100, 0, 0}});
  yard.start({}, {{0, 0, 0}});
  yard.animals->pick_up(carrier, chick, yard.events);
  EXPECT_EQ(yard.run_until([&] { return yard.entities().empty(); }), ticks_in(90));
  EXPECT_EQ(yard.animals->held_by(carrier), no_entity);
  EXPECT_EQ(yard.count(EventType::put_down), 1);
}

TEST(Chicken, WandersAndRestsQuiteStill) {
  Yard yard(floor_with(300));
  yard.settings = {};
  yard.start({}, {{0, 0, 0}});
  Pose last = yard.entity(chick).pose;
  int still = 0;
  float walked = 0;
  for (int tick = 0; tick < ticks_in(80); ++tick) {
    yard.run(1);
    const Pose pose = yard.entity(chick).pose;
    EXPECT_LE(distance(pose.position, last.position), 60.1 / 64);
    walked += distance(pose.position, last.position);
    still += pose.position == last.position && pose.yaw == last.yaw ? 1 : 0;
    last = pose;
  }
  EXPECT_GT(walked, 500);
  EXPECT_GT(still, ticks_in(40));
}

TEST(Animals, NumberExactlyWhatTheSettingsAskWhateverTheLevelMarks) {
  Yard yard(floor_with(300));
  yard.level.foxes = markers_at({{-200, 0, 0}, {-100, 0, 0}});
  yard.level.chickens = markers_at({{200, 0, 0}, {100, 0, 0}});
  for (const int count : {0, 1, 50}) {
    yard.settings.foxes = yard.settings.chickens = count;
    yard.populate();
    const std::vector<Entity> entities = yard.entities();
    ASSERT_EQ(std::ssize(entities), 2 * count);
    for (int i = 0; i < count; ++i) {
      EXPECT_EQ(entities[i].id, first_fox_id + i);
      EXPECT_EQ(entities[count + i].id, first_chicken_id + i);
      EXPECT_EQ(entities[count + i].status.kind, EntityKind::chicken);
    }
  }
}

TEST(Animals, ReportOneOfACastThatIsOffTheNavmesh) {
  Yard yard(floor_with(300, {{{0, 0, 0}, {100, 100, 100}}}));
  EXPECT_EQ(error_from([&] {
              yard.start({{-50, 0, 0}, {50, 50, 0}}, {});
            }),
            "test.toml:2: the fox at (50, 50, 0) is off the navmesh");
  EXPECT_EQ(error_from([&] {
              yard.start({}, {{400, 0, 0}});
            }),
            "test.toml:1: the chicken at (400, 0, 0) is off the navmesh");
  EXPECT_EQ(error_from([&] {
              yard.start(std::vector<Vec3>(2049, {-50, 0, 0}), {});
            }),
            "test.toml:2049: one fox too many: the limit is 2048");
}

TEST(Animals, AreWithinReachWhenNearFreeAndNotBehindAWall) {
  Yard yard(floor_with_door(300));
  yard.start({{100, 0, 0}}, {{150, 0, 0}, {25, 200, 0}});
  EXPECT_EQ(yard.animals->within_reach({120, 0, 0}), first_fox_id);
  EXPECT_EQ(yard.animals->within_reach({130, 0, 0}), chick);
  EXPECT_EQ(yard.animals->within_reach({213, 0, 0}), chick);
  EXPECT_EQ(yard.animals->within_reach({215, 0, 0}), no_entity);
  EXPECT_EQ(yard.animals->within_reach({-24, 200, 0}), no_entity);
  yard.animals->pick_up(carrier, chick, yard.events);
  EXPECT_EQ(yard.animals->within_reach({130, 0, 0}), first_fox_id);
}

TEST(Animals, AreHeldOneAPlayerAndByOnePlayer) {
  Yard yard(floor_with(300));
  yard.start({{100, 0, 0}}, {{0, 0, 0}});
  yard.animals->pick_up(carrier, chick, yard.events);
  yard.animals->pick_up(carrier, first_fox_id, yard.events);
  for (const EntityId other : {chick, EntityId{chick + 1}, EntityId{0}, no_entity}) {
    yard.animals->pick_up(carrier + 1, other, yard.events);
  }
  EXPECT_EQ(yard.animals->held_by(carrier), chick);
  EXPECT_EQ(yard.animals->held_by(carrier + 1), no_entity);
  EXPECT_EQ(yard.entity(chick).status.link, carrier);
  EXPECT_EQ(yard.count(EventType::picked_up), 1);
}

TEST(Animals, GoWithTheirHolderAndFallWherePutDown) {
  Yard yard(floor_with(300));
  yard.start({}, {{0, 0, 0}});
  yard.animals->pick_up(carrier, chick, yard.events);
  yard.animals->move_with(carrier, {200, 100, 380}, quarter_turn);
  yard.run(5);
  EXPECT_EQ(yard.entity(chick).pose.position, (Vec3{200, 100, 400}));
  yard.animals->put_down(carrier, yard.events);
  EXPECT_EQ(yard.count(EventType::put_down), 1);
  EXPECT_NEAR(yard.run_until([&] { return yard.entity(chick).pose.on_ground; }), ticks_in(1), 1);
  EXPECT_LT(distance(yard.entity(chick).pose.position, {200, 100, 0}), 0.5);
}

TEST(Animals, GoHomeWhenPutDownOverNothing) {
  Yard yard(floor_with(300));
  yard.start({}, {{50, 0, 0}});
  yard.animals->pick_up(carrier, chick, yard.events);
  yard.animals->move_with(carrier, {900, 0, 0}, 0);
  yard.animals->put_down(carrier, yard.events);
  EXPECT_LT(distance(yard.entity(chick).pose.position, {50, 0, 0}), 0.5);
  EXPECT_EQ(yard.entity(chick).status.warps, 1);
}

TEST(Animals, AreDeliveredOnlyIfChickens) {
  Yard yard(floor_with(300));
  yard.start({{100, 0, 0}}, {{0, 0, 0}});
  EXPECT_FALSE(yard.animals->deliver(carrier, Team::blue, yard.events));
  yard.animals->pick_up(carrier, first_fox_id, yard.events);
  EXPECT_FALSE(yard.animals->deliver(carrier, Team::blue, yard.events));
  yard.animals->put_down(carrier, yard.events);

  yard.animals->pick_up(carrier, chick, yard.events);
  EXPECT_TRUE(yard.animals->deliver(carrier, Team::blue, yard.events));
  EXPECT_EQ(yard.events.back().type, EventType::chicken_delivered);
  EXPECT_EQ(yard.events.back().actor, carrier);
  EXPECT_EQ(yard.events.back().team, Team::blue);
  EXPECT_EQ(yard.animals->held_by(carrier), no_entity);
  EXPECT_EQ(yard.entity(chick).id, no_entity);
}

}  // namespace
}  // namespace tallyho::test
