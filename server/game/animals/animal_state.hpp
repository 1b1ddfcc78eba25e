// The state behind Animals, which only this folder sees.
#pragma once

#include "server/game/animals/animals.hpp"
#include "server/game/animals/crowd_grid.hpp"
#include "shared/nav/nav_query.hpp"
#include "shared/sim/collision/world_view.hpp"

namespace tallyho::game {

enum class Support : std::uint8_t { ground, air, mover, held, gone };

/// Wandering is short straight walks with rests between.
struct WanderState {
  bool walking = false;
  std::uint8_t sidesteps = 0;  ///< taken since the last rest, to get out of a crowd
  Vec3 goal;
  Tick until = 0;  ///< the end of the rest, or when the walk is given up
};

struct Animal {
  EntityId id = no_entity;
  EntityId holder = no_entity;  ///< a player or a fox
  std::uint8_t generation = 0;
  std::uint8_t warps = 0;
  Support support = Support::ground;
  Angle yaw = 0;
  Vec3 position;
  nav::NavPoint place;  ///< where it stands, will land, or last stood
  nav::NavPoint home;   ///< where it first appeared
  float fall_speed = 0;
  Vec3 heading;               ///< of unit length; zero at rest
  Vec3 swerve;                ///< away from its neighbours, as a share of its speed
  float until_avoidance = 0;  ///< units to go before `swerve` is renewed
  WanderState wandering;

  bool is_free() const { return support != Support::held && support != Support::gone; }
};

struct Chicken : Animal {
  Tick born = 0;
  EntityId claimed_by = no_entity;
};

struct IgnoredPrey {
  EntityId chicken = no_entity;
  std::uint8_t generation = 0;
  Tick until = 0;
};

struct Fox : Animal {
  FoxState state = FoxState::wander;
  EntityId prey = no_entity;  ///< claimed while hunting, held while carrying
  Tick hunt_at = 0;           ///< counts only in `wander`
  Tick think_at = 0;
  Tick stuck_check_at = 0;
  Vec3 checked_position;
  nav::NavPoint goal;  ///< the prey as of the last thought, or the den
  nav::Path path;
  bool awaits_search = false;
  std::vector<IgnoredPrey> ignored_prey;
};

struct AnimalState {
  AnimalSettings settings;
  SimSettings sim;
  const World& world;
  nav::NavQuery query;
  Random random;
  CrowdGrid grid;                    ///< of the free animals
  Tick now = 0;                      ///< ticks since the animals appeared
  std::array<Tick, 3> stage_ends{};  ///< a chicken's age as each stage ends
  std::vector<Fox> foxes;
  std::vector<Chicken> chickens;
  std::vector<nav::NavPoint> dens;
  std::vector<nav::NavPoint> nests;  ///< where chickens are replaced; empty when they are not
  std::size_t next_searcher = 0;     ///< the fox that is first in line for a path
  std::vector<EntityId> held = std::vector<EntityId>(max_slots, no_entity);  ///< by slot
  std::vector<PlacedMover> movers;  ///< as of the last step

  WorldView view() const { return WorldView(world, movers); }

  Tick after(int milliseconds) const { return now + sim.ticks(milliseconds); }

  bool is_fox(EntityId id) const {
    return id >= first_fox_id && id - first_fox_id < std::ssize(foxes);
  }
  bool is_chicken(EntityId id) const {
    return id >= first_chicken_id && id - first_chicken_id < std::ssize(chickens);
  }
  Fox& fox(EntityId id) { return foxes[id - first_fox_id]; }
  Chicken& chicken(EntityId id) { return chickens[id - first_chicken_id]; }
  Animal& animal(EntityId id) {
    if (id < first_chicken_id) return fox(id);
    return chicken(id);
  }
};

}  // namespace tallyho::game
