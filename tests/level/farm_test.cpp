#include <algorithm>
#include <cmath>

#include "shared/sim/math/random.hpp"
#include "shared/sim/movement/step.hpp"
#include "shared/sim/movers/movers.hpp"
#include "tests/level/map_text.hpp"

namespace tallyho::level {
namespace {

class Farm : public ::testing::Test {
 protected:
  /// Returns the abilities that fired on the last tick.
  AbilitySet play(int ticks, const Input& input) {
    StepResult result{player};
    for (int tick = 0; tick < ticks; ++tick) result = step(result.state, input, settings, world);
    player = result.state;
    return result.fired;
  }

  /// As `play`, with the gate and the lift.
  void play_among_movers(int ticks, const Input& input) {
    for (const Tick end = now + ticks; now < end;)
      player = step_among_movers(player, input, settings, cache, movers, ++now).state;
  }

  void start_at(Vec3 position) {
    player = {};
    player.position = position;
  }

  const Level farm = load_level("farm");
  const World world{farm.geometry};
  const SimSettings settings{};
  BrushCache cache{world};
  Movers movers{world, settings.tick_rate};
  Tick now = 0;
  PlayerState player;
};

Vec3 mirrored(Vec3 v) { return {-v.x, v.y, v.z}; }

TEST_F(Farm, LoadsWithoutAWarning) {
  EXPECT_EQ(farm.name, "farm");
  EXPECT_EQ(farm.warnings, std::vector<std::string>{});
  EXPECT_EQ(std::ranges::count(farm.spawns, Team::red, &Spawn::team), 24);
  EXPECT_EQ(std::ranges::count(farm.spawns, Team::blue, &Spawn::team), 24);
}

TEST_F(Farm, EachHalfMirrorsTheOther) {
  Random random(1);
  for (int probe = 0; probe < 20000; ++probe) {
    const Vec3 at{random.between(0, 2048), random.between(-1408, 1408), random.between(0, 200)};
    ASSERT_EQ(world.is_solid(crate, at), world.is_solid(crate, mirrored(at) - Vec3{64, 0, 0}));
  }
  for (const auto& markers : {farm.chickens, farm.foxes, farm.dens}) {
    ASSERT_FALSE(markers.empty());
    for (const Marker& marker : markers) {
      EXPECT_EQ(std::ranges::count(markers, mirrored(marker.position), &Marker::position), 1);
    }
  }
  EXPECT_EQ(farm.coops.at(0).bounds.centre(), mirrored(farm.coops.at(1).bounds.centre()));
}

TEST_F(Farm, FromEverySpawnTwoSecondsAheadIsAVaultAndAWayBack) {
  for (const Spawn& spawn : farm.spawns) {
    start_at(spawn.position);
    const Input ahead{.forward = full_axis, .yaw = spawn.yaw};
    play(settings.ticks(2000), ahead);
    EXPECT_TRUE(
        play(1, {.yaw = spawn.yaw, .buttons = bit_of(Button::jump)}).contains(Ability::vault));
    play(settings.ticks(600), ahead);
    EXPECT_LT(std::abs(player.position.x), 924);

    const Angle back = wrap_angle(spawn.yaw + 2 * quarter_turn);
    play(settings.ticks(1500), {.forward = full_axis, .yaw = back});
    EXPECT_TRUE(play(1, {.yaw = back, .buttons = bit_of(Button::jump)}).contains(Ability::vault));
  }
}

TEST_F(Farm, FromEverySpawnTheNorthWallIsNear) {
  for (const Spawn& spawn : farm.spawns) {
    start_at(spawn.position);
    play(settings.ticks(3600), {.forward = full_axis, .yaw = quarter_turn});
    EXPECT_TRUE(is_near(player.position, {spawn.position.x, 1408 - 15, 0}, 0.5F));
  }
}

TEST_F(Farm, TheShortFencesCanBeVaultedBothWays) {
  for (const float side : {-1.0F, 1.0F}) {
    start_at({1664, -448 + 150 * side, 1});
    const Angle yaw = from_degrees(-90 * side);
    play(64, {.forward = full_axis, .yaw = yaw});
    EXPECT_TRUE(play(1, {.yaw = yaw, .buttons = bit_of(Button::jump)}).contains(Ability::vault));
  }
}

TEST_F(Farm, TheStairsAndThePadBothLeadToTheLoft) {
  const Box loft{{-368, 128, 127}, {368, 384, 129}};
  start_at({312, -200, 1});
  play(128, {.forward = full_axis, .yaw = quarter_turn});
  EXPECT_TRUE(loft.contains(player.position));

  for (const Vec3 edge : {Vec3{0, 0, 1}, {-44, 44, 1}, {44, -44, 1}}) {
    start_at(Vec3{0, 640, 0} + edge);
    play(128, {});
    EXPECT_TRUE(loft.contains(player.position)) << edge.x;
  }
}

TEST_F(Farm, TheGateOpensOnALiftToTheLookout) {
  start_at({0, 1000, 1});
  const Input north{.forward = full_axis, .yaw = quarter_turn};
  play_among_movers(settings.ticks(3500), north);
  EXPECT_TRUE(is_near(player.position, {0, 1392 - 15, 256}, 20));
  play_among_movers(settings.ticks(1500), {.forward = full_axis, .yaw = -quarter_turn});
  EXPECT_TRUE(is_near(player.position, {0, 1160 + 15, 256}, 0.5F));
}

TEST_F(Farm, ALadderOnEachSideLeadsToTheLookout) {
  for (const float side : {-1.0F, 1.0F}) {
    start_at({200 * side, 1352, 1});
    const Input inward{.forward = full_axis, .yaw = from_degrees(90 + 90 * side)};
    for (int tick = 0; tick < settings.ticks(4000) && std::abs(player.position.x) > 110; ++tick)
      play(1, inward);
    play(settings.ticks(1000), {});
    EXPECT_NEAR(player.position.z, 256, 0.5) << side;
  }
}

TEST_F(Farm, APondIsWadedIntoSwumAndClimbedOutOf) {
  start_at({208, 1280, 1});
  bool swam = false;
  for (int tick = 0; tick < settings.ticks(6000) && player.position.x < 660; ++tick) {
    play(1, {.forward = full_axis, .buttons = swam ? bit_of(Button::jump) : Buttons{}});
    swam |= player.medium == Medium::water;
  }
  EXPECT_TRUE(swam);
  EXPECT_GE(player.position.x, 660);
}

TEST_F(Farm, TheTeleportersLeadToTheHillWhoseSidesAre25Degrees) {
  for (const Teleporter& teleporter : farm.geometry.teleporters) {
    EXPECT_NEAR(teleporter.destination.z, 192, 0.2);
  }
  const Trace side = world.ray({400, -1200, 500}, {400, -1200, 0});
  EXPECT_NEAR(to_degrees(pitch_of(side.normal)), -65, 0.05);
}

TEST_F(Farm, NoDirectionLeadsOut) {
  Random random(2);
  for (int probe = 0; probe < 5000; ++probe) {
    const Vec3 way = direction_of(wrap_angle(random.below(65536)), wrap_angle(random.below(65536)));
    const Vec3 from = farm.spawns[random.below(farm.spawns.size())].position + up * 700;
    ASSERT_FALSE(world.in_sight(from, from + way * 9000));
  }
}

}  // namespace
}  // namespace tallyho::level
