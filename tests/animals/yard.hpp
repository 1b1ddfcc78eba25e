// A small level, and animals to watch on it.
#pragma once

#include <functional>

#include "server/game/animals/animals.hpp"
#include "shared/sim/movers/movers.hpp"

namespace tallyho::test {

/// A square floor whose top is at height 0, and some boxes.
Geometry floor_with(float half_width, const std::vector<Box>& boxes = {});

/// Two walls along x = 0, 16 thick, with a door 64 wide between them.
Geometry floor_with_door(float half_width);

/// 64 ticks a second, as in the default settings.
constexpr int ticks_in(double seconds) { return static_cast<int>(seconds * 64); }

/// Animals that stand still unless they hunt, so that distances in a test stay as written.
game::AnimalSettings still_animals();

/// Animals on a small level of their own.
class Yard {
 public:
  explicit Yard(Geometry geometry, const std::vector<Vec3>& dens = {});

  /// As a scenario starts: with only these.
  void start(const std::vector<Vec3>& foxes, const std::vector<Vec3>& chickens);
  /// As a served match starts: at the level's markers.
  void populate(std::uint64_t seed = 1);

  void run(int ticks);
  /// How many ticks pass until `done`; -1 when `limit` do not suffice.
  int run_until(const std::function<bool()>& done, int limit = ticks_in(120));
  int run_until(FoxState state, int limit = ticks_in(120));

  game::FoxView fox(int index = 0) const { return animals->fox(index); }
  std::vector<Entity> entities() const;
  /// One with no id, when it is gone.
  Entity entity(EntityId id) const;
  int count(EventType type) const;

  level::Level level;
  World world;
  nav::NavMesh mesh;
  game::AnimalSettings settings = still_animals();
  SimSettings sim;
  Movers movers{world, sim.tick_rate};
  Tick tick = 0;
  std::optional<game::Animals> animals;
  Events events;
};

std::vector<level::Marker> markers_at(const std::vector<Vec3>& positions);

}  // namespace tallyho::test
