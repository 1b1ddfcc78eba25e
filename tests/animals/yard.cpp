#include "tests/animals/yard.hpp"

#include <algorithm>

namespace tallyho::test {

Geometry floor_with(float half_width, const std::vector<Box>& boxes) {
  Geometry geometry;
  geometry.solids.push_back({{{-half_width, -half_width, -16}, {half_width, half_width, 0}}});
  for (const Box& box : boxes) geometry.solids.push_back({box});
  return geometry;
}

Geometry floor_with_door(float half_width) {
  return floor_with(half_width,
                    {{{-8, -half_width, 0}, {8, -32, 128}}, {{-8, 32, 0}, {8, half_width, 128}}});
}

game::AnimalSettings still_animals() {
  game::AnimalSettings settings;
  settings.chicken.speed = 0;
  settings.fox.wander_speed = 0;
  return settings;
}

std::vector<level::Marker> markers_at(const std::vector<Vec3>& positions) {
  std::vector<level::Marker> markers;
  markers.reserve(positions.size());
  for (const Vec3 position : positions) {
    markers.push_back({position, 0, static_cast<int>(markers.size()) + 1});
  }
  return markers;
}

Yard::Yard(Geometry geometry, const std::vector<Vec3>& dens)
    : level{.file = "yard.map", .dens = markers_at(dens)},
      world(std::move(geometry)),
      mesh(world) {}

void Yard::start(const std::vector<Vec3>& foxes, const std::vector<Vec3>& chickens) {
  animals = game::Animals(settings, sim, {level, world, mesh}, 1,
                          game::AnimalSpawns{"test.toml", markers_at(foxes), markers_at(chickens)});
  events.clear();
}

void Yard::populate(std::uint64_t seed) {
  animals = game::Animals(settings, sim, {level, world, mesh}, seed);
  events.clear();
}

void Yard::run(int ticks) {
  std::vector<PlacedMover> earlier;
  std::vector<PlacedMover> placed;
  for (; ticks > 0; --ticks) {
    movers.place_all(tick, earlier);
    movers.place_all(++tick, placed);
    animals->step(events, placed, earlier);
  }
}

int Yard::run_until(const std::function<bool()>& done, int limit) {
  for (int passed = 1; passed <= limit; ++passed) {
    run(1);
    if (done()) return passed;
  }
  return -1;
}

int Yard::run_until(FoxState state, int limit) {
  return run_until([&] { return fox().state == state; }, limit);
}

std::vector<Entity> Yard::entities() const {
  std::vector<Entity> all;
  animals->append_entities(all);
  return all;
}

Entity Yard::entity(EntityId id) const {
  const std::vector<Entity> all = entities();
  const auto found = std::ranges::find(all, id, &Entity::id);
  return found == all.end() ? Entity{} : *found;
}

int Yard::count(EventType type) const {
  return static_cast<int>(std::ranges::count(events, type, &Event::type));
}

}  // namespace tallyho::test
