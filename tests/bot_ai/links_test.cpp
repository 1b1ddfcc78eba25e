#include <gtest/gtest.h>

#include "server/game/match.hpp"
#include "shared/bot_ai/path_follower.hpp"
#include "tests/survey/stuck_meter.hpp"

namespace tallyho::bot_ai {
namespace {

using nav::LinkKind;

/// A floor from x = -400 to 400, and whatever a test adds.
Geometry ground_with(const std::vector<Box>& boxes) {
  Geometry geometry{.solids = {{{{-400, -200, -16}, {400, 200, 0}}}}};
  for (const Box& box : boxes) geometry.solids.push_back({box});
  return geometry;
}

/// Too high to jump on.
constexpr Box cliff{{100, -200, 0}, {400, 200, 300}};
constexpr Vec3 low_ground{-300, 0, 0};
constexpr Vec3 cliff_top{300, 0, 300};

/// One bot, steered to a goal in a real match.
class Journey {
 public:
  enum class Flight { allowed, forbidden };

  explicit Journey(Geometry geometry, Flight flight = Flight::forbidden)
      : settings_(settings_for(flight)),
        arena_(game::prepare_arena({.geometry = std::move(geometry),
                                    .bounds = Box{}.grown(1000),
                                    .spawns = {{{low_ground}}}},
                                   settings_)),
        router_(arena_->nav_graph()),
        match_(settings_, arena_, 1, 0, game::AnimalSpawns{}) {
    match_.join(0, {"bot", Team::red});
  }

  /// Whether it gets there unharmed.
  bool arrives(Vec3 from, Vec3 goal, Vec3 velocity = {}) {
    match_.place(0, from, velocity, 100);
    PathFollower follower(1);
    for (int tick = 0; tick < 25 * 64; ++tick) {
      const game::Player& player = *match_.player(0);
      if (player.health < 100) return false;
      if (distance(player.state.position, goal) < 32) return true;
      const Perception perception{0, Team::red, 100, player.state, settings_.sim, match_.world()};
      const nav::Steering steering = follower.towards(goal, perception, router_);
      Input input{.yaw = player.state.yaw, .buttons = steering.buttons};
      nav::look_along(steering.view.value_or(steering.direction), player.state, quarter_turn / 16,
                      input);
      nav::move_along(steering.direction, perception.agent(), input);
      const game::UserCommand command{0, input};
      match_.step({&command, 1});
    }
    return false;
  }

  bool has_link(LinkKind kind) const {
    return std::ranges::count(arena_->nav_graph().links(), kind, &nav::Link::kind) > 0;
  }

 private:
  static game::MatchSettings settings_for(Flight flight) {
    game::MatchSettings settings;
    for (const PlayerClass id : settings.sim.classes.ids()) {
      if (flight == Flight::forbidden)
        settings.sim.classes[id].abilities = {Ability::walk, Ability::jump};
    }
    return settings;
  }

  game::MatchSettings settings_;
  std::shared_ptr<const game::Arena> arena_;
  nav::Router router_;
  game::Match match_;
};

TEST(Links, ACliffIsDroppedFromButNotClimbed) {
  Journey journey(ground_with({cliff}));
  EXPECT_TRUE(journey.arrives(cliff_top, low_ground));
  EXPECT_FALSE(journey.arrives(low_ground, cliff_top));
  EXPECT_TRUE(journey.has_link(LinkKind::walk));
  EXPECT_FALSE(journey.has_link(LinkKind::flight));
}

TEST(Links, ACliffIsFlownUpWhereFlightIsAllowed) {
  Journey journey(ground_with({cliff}), Journey::Flight::allowed);
  EXPECT_TRUE(journey.has_link(LinkKind::flight));
  EXPECT_TRUE(journey.arrives(low_ground, cliff_top));
}

TEST(Links, AGapOverTheVoidIsJumped) {
  Journey journey(ground_with({{{560, -200, -16}, {900, 200, 0}}}));
  EXPECT_TRUE(journey.has_link(LinkKind::jump));
  EXPECT_TRUE(journey.arrives(low_ground, {800, 100, 0}));
}

TEST(Links, APadThrowsABotUp) {
  Geometry geometry = ground_with({cliff});
  geometry.pads.push_back({{{{-132, 68, 0}, {-68, 132, 8}}}, {220, 0, 850}});
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::pad));
  EXPECT_TRUE(journey.arrives(low_ground, cliff_top));
}

TEST(Links, ATeleporterLeadsSeveralTilesAway) {
  Geometry geometry = ground_with({{{5000, -200, -16}, {5400, 200, 0}}});
  geometry.teleporters.push_back({{{{200, 68, 0}, {264, 132, 80}}}, {5100, 0, 1}});
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::teleporter));
  EXPECT_TRUE(journey.arrives(low_ground, {5300, 100, 0}));
}

TEST(Links, ALadderIsClimbed) {
  Geometry geometry = ground_with({cliff});
  geometry.ladders.push_back({{{96, 80, 0}, {100, 120, 300}}});
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::ladder));
  EXPECT_TRUE(journey.arrives(low_ground, cliff_top));
  EXPECT_TRUE(journey.arrives(cliff_top, low_ground));
}

TEST(Links, ALiftIsRidden) {
  Geometry geometry = ground_with({cliff});
  const Box deck{{0, 50, -292}, {100, 150, 8}};
  geometry.actuators.push_back({.kind = ActuatorKind::lift,
                                .travel_ms = 2000,
                                .wait_ms = 1000,
                                .triggers = {{{{25, 75, 8}, {75, 125, 308}}}}});
  geometry.movers.push_back({0, {{deck}}, {{0, {}}, {2000, {0, 0, 292}}}});
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::ride));
  EXPECT_TRUE(journey.arrives(low_ground, cliff_top));
}

TEST(Links, ABotThatALiftHasTakenUpUnawaresGetsOffIt) {
  Geometry geometry = ground_with({cliff});
  geometry.actuators.push_back(
      {.kind = ActuatorKind::lift, .cycle = Cycle::stays, .travel_ms = 100, .starts_active = true});
  geometry.movers.push_back(
      {0, {{{{-100, -100, -300}, {100, 100, 0}}}}, {{0, {}}, {100, {0, 0, 300}}}});
  EXPECT_TRUE(Journey(geometry).arrives({0, 0, 310}, cliff_top));
}

TEST(Links, ATrainIsWaitedForAndRidden) {
  Geometry geometry = ground_with({{{1600, -200, -16}, {2000, 200, 0}}});
  geometry.actuators.push_back({.kind = ActuatorKind::train,
                                .cycle = Cycle::loops,
                                .travel_ms = 8000,
                                .starts_active = true});
  const Vec3 far{1072, 0, 0};
  geometry.movers.push_back({0,
                             {{{{400, -64, -16}, {528, 64, 0}}}},
                             {{0, {}}, {1000, {}}, {4000, far}, {5000, far}, {8000, {}}}});
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::ride));
  EXPECT_TRUE(journey.arrives(low_ground, {1900, 0, 0}));
}

TEST(Links, ABobbingPlatformIsRidden) {
  Geometry geometry = ground_with({cliff});
  geometry.actuators.push_back({.kind = ActuatorKind::bobbing,
                                .cycle = Cycle::loops,
                                .travel_ms = 6000,
                                .starts_active = true});
  Mover platform{0, {{{{0, -50, 146}, {96, 50, 154}}}}};
  for (int ms = 0; ms <= 6000; ms += 250)
    platform.path.push_back({ms, up * (146 * sine(wrap_angle(ms * 4 * quarter_turn / 6000)))});
  geometry.movers.push_back(platform);
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::ride));
  EXPECT_TRUE(journey.arrives(low_ground, cliff_top));
}

/// Between two banks, too wide to jump.
Geometry moat_of(Medium medium) {
  Geometry geometry{.solids = {{{{-400, -200, -216}, {-100, 200, 0}}},
                               {{{-100, -200, -216}, {1100, 200, -200}}},
                               {{{1100, -200, -216}, {1400, 200, 0}}}}};
  geometry.liquids.push_back({{{{-100, -200, -200}, {1100, 200, -24}}}, medium});
  return geometry;
}

TEST(Links, AMoatIsSwumAndLeftByItsBank) {
  Journey journey(moat_of(Medium::water));
  EXPECT_TRUE(journey.has_link(LinkKind::swim));
  EXPECT_TRUE(journey.arrives(low_ground, {1300, 0, 0}));
}

TEST(Links, LavaIsGoneRound) {
  Geometry geometry = moat_of(Medium::lava);
  geometry.solids.push_back({{{-400, 200, -16}, {1400, 300, 0}}});
  Journey journey(geometry);
  EXPECT_FALSE(journey.has_link(LinkKind::swim));
  EXPECT_TRUE(journey.arrives({-300, -150, 0}, {1300, -150, 0}));
}

TEST(Links, ABridgeOfMoversIsCrossedWithItsGaps) {
  Geometry geometry = ground_with({{{1900, -200, -16}, {2300, 200, 0}}});
  geometry.actuators.push_back({.travel_ms = 1000});
  for (const float x : {416.0F, 1160.0F})
    geometry.movers.push_back(
        {0, {{{{x, -64, -16}, {x + 724, 64, -4}}}}, {{0, {}}, {1000, {0, 300, 0}}}});
  Journey journey(geometry);
  EXPECT_TRUE(journey.has_link(LinkKind::walk));
  EXPECT_TRUE(journey.arrives({-300, -150, 0}, {2200, 150, 0}));
}

TEST(Links, ABotThatIsKnockedOverTheVoidFliesBack) {
  Journey journey(ground_with({}), Journey::Flight::allowed);
  EXPECT_TRUE(journey.arrives({0, 260, 40}, low_ground, {0, 200, 100}));
}

/// A wall across the floor, too high to jump, with a door that rises.
Geometry wall_with_door(const Actuator& door) {
  Geometry geometry = ground_with({{{-8, -200, 0}, {8, -48, 600}},
                                   {{-8, 48, 0}, {8, 200, 600}},
                                   {{-8, -48, 96}, {8, 48, 600}}});
  geometry.actuators.push_back(door);
  geometry.movers.push_back(
      {0, {{{{-4, -48, 0}, {4, 48, 96}}}}, {{0, {}}, {door.travel_ms, {0, 0, 90}}}});
  return geometry;
}

TEST(Doors, OneThatOpensByApproachIsWalkedThrough) {
  const Brush near{{{-64, -48, 0}, {64, 48, 96}}};
  Journey journey(wall_with_door({.travel_ms = 900, .wait_ms = 2000, .triggers = {near}}));
  EXPECT_TRUE(journey.arrives(low_ground, {300, 150, 0}));
}

TEST(Doors, TheBotGoesToPressTheSwitchFirst) {
  Geometry geometry = wall_with_door({.travel_ms = 900, .wait_ms = 4000});
  EXPECT_FALSE(Journey(geometry).arrives(low_ground, {300, 150, 0}));
  geometry.actuators.push_back({.kind = ActuatorKind::trigger,
                                .triggers = {{{{-390, 150, 0}, {-360, 190, 64}}}},
                                .links = {{0}}});
  EXPECT_TRUE(Journey(geometry).arrives(low_ground, {300, 150, 0}));
}

TEST(Doors, OneThatFailsToOpenIsGivenUpForAnotherWay) {
  // Its trigger is out of reach, which the graph cannot know.
  const Brush overhead{{{-64, -48, 500}, {64, 48, 596}}};
  Geometry geometry = wall_with_door({.travel_ms = 900, .triggers = {overhead}});
  geometry.solids.push_back({{{-400, 200, -16}, {400, 900, 0}}});
  geometry.solids.push_back({{{-8, 200, 0}, {8, 800, 600}}});
  EXPECT_TRUE(Journey(geometry).arrives(low_ground, {300, 0, 0}));
}

TEST(StuckMeter, CountsEveryTickOfEightSecondsInOneSpot) {
  const auto stuck_seconds = [](int seconds, float sway) {
    survey::StuckMeter meter(10);
    for (int tick = 0; tick < 10 * seconds; ++tick)
      meter.add_living_tick({tick % 2 == 0 ? sway : -sway, 0, 0});
    meter.end_life();
    meter.add_living_tick({});
    return meter.stuck_ticks() / 10;
  };
  EXPECT_EQ(stuck_seconds(7, 0), 0U);
  EXPECT_EQ(stuck_seconds(9, 0), 9U);
  EXPECT_EQ(stuck_seconds(9, 127), 9U);
  EXPECT_EQ(stuck_seconds(9, 129), 0U);
}

}  // namespace
}  // namespace tallyho::bot_ai
