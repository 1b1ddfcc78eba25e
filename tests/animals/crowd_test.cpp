#include <set>

#include <gtest/gtest.h>

#include "server/game/animals/crowd_grid.hpp"
#include "tests/animals/yard.hpp"

namespace tallyho::test {
namespace {

/// The most animals whose bodies are on top of any one's, that one included.
int tallest_stack_near_door(std::vector<Entity> entities) {
  std::erase_if(entities, [](const Entity& entity) { return length(entity.pose.position) > 200; });
  int tallest = 0;
  for (const Entity& one : entities) {
    int stack = 0;
    for (const Entity& other : entities) {
      const bool counts = other.status.kind == one.status.kind && other.pose.on_ground;
      stack += counts && distance(one.pose.position, other.pose.position) < 6 ? 1 : 0;
    }
    tallest = std::max(tallest, stack);
  }
  return tallest;
}

TEST(Crowd, TwoGroupsCrossOneDoorAndAllArriveWithoutStacking) {
  // Each side's foxes catch chickens there. The dens lie so that the nearest, as the crow flies,
  // is across the wall.
  Yard yard(floor_with_door(600), {{40, 500, 0}, {-40, -500, 0}});
  yard.settings.fox = {.hunt_delay_ms = 60000};
  std::vector<Vec3> foxes;
  std::vector<Vec3> chickens;
  for (const float side : {-1.0F, 1.0F}) {
    for (const float x : {60.0F, 100.0F, 140.0F, 180.0F}) {
      for (const float y : {300.0F, 340.0F, 380.0F}) {
        foxes.push_back({side * x, -side * y, 0});
        chickens.push_back({side * x, -side * (y + 140), 0});
      }
    }
  }
  yard.settings.fox.harmless_ms = 0;
  for (const float speed : {120.0F, 160.0F, 200.0F, 300.0F}) {
    yard.settings.fox.carry_speed = speed;
    yard.start(foxes, chickens);
    int tallest = 0;
    const auto all_lost = [&] {
      tallest = std::max(tallest, tallest_stack_near_door(yard.entities()));
      return yard.count(EventType::chicken_lost) == std::ssize(chickens);
    };
    EXPECT_GT(yard.run_until(all_lost, ticks_in(15)), 0);
    EXPECT_EQ(yard.count(EventType::chicken_caught), std::ssize(chickens));
    EXPECT_LE(tallest, 2);
  }
}

TEST(Crowd, AnimalsOnOneSpotMakeRoom) {
  Yard yard(floor_with_door(300));
  yard.settings = {};
  yard.start({}, std::vector<Vec3>(12, {0, 0, 0}));
  yard.run(ticks_in(2));
  EXPECT_EQ(tallest_stack_near_door(yard.entities()), 1);
}

void fill_with_animals(Yard& yard) {
  yard.settings = {.foxes = 10, .chickens = 40, .rest_ms = 200};
  yard.settings.fox.harmless_ms = 0;
  yard.settings.fox.hunt_speed = 1000;
  yard.level.foxes = markers_at({{-100, 0, 0}});
  yard.level.chickens = markers_at({{100, 100, 0}, {-200, -200, 0}});
}

TEST(Crowd, NobodyCrossesAWallOrLeavesTheGround) {
  Geometry geometry = floor_with_door(300);
  geometry.solids.push_back({{{100, -200, 0}, {101, 0, 100}}});
  geometry.solids.push_back({{{-300, 100, 0}, {-100, 300, 16}}});
  Yard yard(geometry, {{200, -100, 0}});
  fill_with_animals(yard);
  yard.sim.tick_rate = 20;
  yard.populate();
  std::vector<Entity> before = yard.entities();
  for (int tick = 0; tick < 20 * 40; ++tick) {
    yard.run(1);
    const std::vector<Entity> after = yard.entities();
    for (std::size_t i = 0; i < after.size(); ++i) {
      const Vec3 position = after[i].pose.position;
      if (after[i].status != before[i].status || !after[i].pose.on_ground) continue;
      ASSERT_TRUE(yard.world.in_sight(before[i].pose.position + up * 20, position + up * 20));
      ASSERT_TRUE(yard.world.is_solid({{-2, -2, -1}, {2, 2, 0}}, position));
      ASSERT_FALSE(yard.world.is_solid({{0, 0, 1}, {0, 0, 20}}, position));
    }
    before = after;
  }
  EXPECT_GT(yard.count(EventType::chicken_lost), 20);
}

TEST(Crowd, TheSeedDecidesEverything) {
  Yard yard(floor_with_door(300), {{200, -100, 0}});
  fill_with_animals(yard);
  const auto positions_from = [&](std::uint64_t seed) {
    yard.populate(seed);
    yard.run(ticks_in(10));
    std::vector<Vec3> positions;
    for (const Entity& entity : yard.entities()) positions.push_back(entity.pose.position);
    return positions;
  };
  EXPECT_EQ(positions_from(1), positions_from(1));
  EXPECT_NE(positions_from(1), positions_from(2));
}

TEST(CrowdGrid, VisitsEveryoneInRangeOnce) {
  constexpr EntityId count = 60;
  game::CrowdGrid grid(count);
  Random random(1);
  const auto anywhere = [&] {
    return Vec3{random.between(-300, 300), random.between(-300, 300), 0};
  };
  std::vector<std::optional<Vec3>> truth(count);
  for (int round = 0; round < 1000; ++round) {
    const EntityId moved = random.below(count);
    truth[moved] = random.chance(0.8F) ? std::optional(anywhere()) : std::nullopt;
    truth[moved] ? grid.put(moved, *truth[moved]) : grid.remove(moved);

    const Vec3 centre = anywhere();
    std::multiset<EntityId> visited;
    grid.visit_near(centre, 150, [&](EntityId id) { return visited.insert(id) != visited.end(); });
    for (EntityId id = 0; id < count; ++id) {
      ASSERT_LE(visited.count(id), truth[id] ? 1U : 0U);
      ASSERT_GE(visited.count(id), truth[id] && distance(*truth[id], centre) <= 150 ? 1U : 0U);
    }
  }
}

}  // namespace
}  // namespace tallyho::test
