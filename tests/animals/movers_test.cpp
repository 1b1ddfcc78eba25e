#include <gtest/gtest.h>

#include "tests/animals/yard.hpp"

namespace tallyho::test {
namespace {

/// Stays at the far end once it is activated.
void add_one_way_mover(Geometry& geometry, ActuatorKind kind, const Box& solid, Vec3 travel) {
  const auto actuator = static_cast<ActuatorId>(geometry.actuators.size());
  geometry.actuators.push_back({.kind = kind, .cycle = Cycle::stays, .travel_ms = 2000});
  geometry.movers.push_back({actuator, {{solid}}, {{0, {}}, {2000, travel}}});
}

Geometry with_door(Geometry geometry) {
  add_one_way_mover(geometry, ActuatorKind::door, {{-4, -32, 0}, {4, 32, 128}}, {0, 0, 120});
  return geometry;
}

Vec3 chicken_in(const Yard& yard) { return yard.entity(first_chicken_id).pose.position; }

TEST(AnimalsAndMovers, AFoxUsesADoorOnlyWhileItStandsOpen) {
  for (const bool is_open : {false, true}) {
    Yard yard(with_door(floor_with_door(400)), {{-300, 300, 0}});
    yard.start({{-300, 0, 0}}, {{24, 0, 0}});
    if (is_open) yard.movers.activate(0, 0);
    yard.run(ticks_in(20));
    EXPECT_EQ(yard.count(EventType::chicken_lost), is_open ? 1 : 0);
    EXPECT_EQ(yard.count(EventType::chicken_caught), is_open ? 1 : 0);
  }
}

TEST(AnimalsAndMovers, AFoxGoesRoundAClosedDoor) {
  Yard yard(
      with_door(floor_with(400, {{{-8, -400, 0}, {8, -32, 128}}, {{-8, 32, 0}, {8, 300, 128}}})),
      {{300, 300, 0}});
  yard.start({{-200, 0, 0}}, {{200, 0, 0}});
  EXPECT_GT(yard.run_until(FoxState::carry, ticks_in(16)), 0);
}

TEST(AnimalsAndMovers, NoChickenWandersThroughAClosedDoor) {
  Yard yard(with_door(floor_with_door(100)));
  yard.settings.chicken.speed = 200;
  yard.settings.rest_ms = 0;
  yard.start({}, {{-40, 0, 0}});
  EXPECT_EQ(yard.run_until([&] { return chicken_in(yard).x > 0; }, ticks_in(80)), -1);
  yard.start({}, {{-40, 0, 0}});
  yard.movers.activate(0, yard.tick);
  EXPECT_GT(yard.run_until([&] { return chicken_in(yard).x > 0; }, ticks_in(80)), 0);
}

TEST(AnimalsAndMovers, NobodyReachesThroughAClosedDoor) {
  Yard yard(with_door(floor_with_door(400)));
  yard.start({}, {{24, 0, 0}});
  yard.run(1);
  EXPECT_EQ(yard.animals->within_reach({-24, 0, 0}), no_entity);
  yard.movers.activate(0, yard.tick);
  yard.run(ticks_in(2));
  EXPECT_EQ(yard.animals->within_reach({-24, 0, 0}), first_chicken_id);
}

/// Two floors, and between them a slab that slides away along Y.
Geometry bridged_pit() {
  Geometry geometry{
      .solids = {{{{-400, -64, -16}, {-64, 64, 0}}}, {{{64, -64, -16}, {400, 64, 0}}}}};
  add_one_way_mover(geometry, ActuatorKind::door, {{-64, -64, -16}, {64, 64, 0}}, {0, 300, 0});
  return geometry;
}

TEST(AnimalsAndMovers, AFoxCrossesABridgeOnlyWhileItIsThere) {
  for (const bool is_there : {true, false}) {
    Yard yard(bridged_pit(), {{-300, 0, 0}});
    yard.start({{-300, 0, 0}}, {{300, 0, 0}});
    if (!is_there) yard.movers.activate(0, 0);
    yard.run(ticks_in(20));
    EXPECT_EQ(yard.count(EventType::chicken_lost), is_there ? 1 : 0);
  }
}

TEST(AnimalsAndMovers, NoChickenWandersOutWhereABridgeWas) {
  Yard yard(bridged_pit());
  yard.movers.activate(0, 0);
  yard.start({}, {});
  yard.run(ticks_in(3));
  yard.settings.chicken.speed = 200;
  yard.settings.rest_ms = 0;
  yard.start({}, {{-100, 0, 0}});
  EXPECT_EQ(yard.run_until([&] { return chicken_in(yard).x > -50; }, ticks_in(60)), -1);
}

TEST(AnimalsAndMovers, ALiftCarriesAChickenWhichStepsOffAtTheTop) {
  Geometry geometry = floor_with(400, {{{48, -400, 0}, {400, 400, 200}}});
  add_one_way_mover(geometry, ActuatorKind::lift, {{-48, -48, -200}, {48, 48, 0}}, {0, 0, 200});
  Yard yard(geometry);
  yard.settings.chicken.speed = 20;
  yard.start({}, {{0, 0, 0}});
  yard.movers.activate(0, 0);
  yard.run(ticks_in(1));
  EXPECT_NEAR(chicken_in(yard).z, 100, 2);
  EXPECT_GT(yard.run_until([&] { return chicken_in(yard).x > 60; }, ticks_in(10)), 0);
  EXPECT_NEAR(chicken_in(yard).z, 200, 1);
}

TEST(AnimalsAndMovers, AChickenThatIsPutDownOnATrainRidesIt) {
  Geometry geometry = floor_with(200);
  add_one_way_mover(geometry, ActuatorKind::train, {{400, -64, -16}, {528, 64, 0}}, {500, 0, 0});
  Yard yard(geometry);
  yard.start({}, {{0, 0, 0}});
  yard.run(1);
  yard.animals->pick_up(0, first_chicken_id, yard.events);
  yard.animals->move_with(0, {450, 0, 0}, 0);
  yard.animals->put_down(0, yard.events);
  yard.movers.activate(0, yard.tick);
  yard.run(ticks_in(3));
  EXPECT_LT(distance(chicken_in(yard), {950, 0, 0}), 1);
}

TEST(AnimalsAndMovers, AMoverPushesAChickenAndOneThatIsCrushedGoesHome) {
  Geometry geometry = floor_with(400, {{{200, -400, 0}, {216, 400, 128}}});
  add_one_way_mover(geometry, ActuatorKind::train, {{-164, -64, 0}, {-100, 64, 64}}, {300, 0, 0});
  Yard yard(geometry);
  yard.start({}, {{0, 0, 0}});
  yard.movers.activate(0, 0);
  yard.run(ticks_in(1.5));
  EXPECT_NEAR(chicken_in(yard).x, 125 + 8, 3);
  yard.run(ticks_in(1));
  EXPECT_EQ(yard.entity(first_chicken_id).status.warps, 1);
  EXPECT_LT(distance(chicken_in(yard), {0, 0, 0}), 1);
}

}  // namespace
}  // namespace tallyho::test
