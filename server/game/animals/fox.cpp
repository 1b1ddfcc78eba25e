#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"

namespace tallyho::game {
namespace {

constexpr std::size_t max_ignored_prey = 64;

/// In a large flock prey is nearly always within one of these, and the rest need not be looked at.
constexpr std::array<float, 2> nearby_radii{100, 400};

bool may_hunt(const AnimalState& animals, const Fox& fox, const Chicken& chicken) {
  return chicken.is_free() && chicken.claimed_by == no_entity &&
         stage_of(animals, chicken) < last_chicken_stage &&
         std::ranges::none_of(fox.ignored_prey, [&](const IgnoredPrey& ignored) {
           return ignored.chicken == chicken.id && ignored.generation == chicken.generation &&
                  animals.now < ignored.until;
         });
}

void leave_state(AnimalState& animals, Fox& fox) {
  if (fox.prey != no_entity) {
    Chicken& prey = animals.chicken(fox.prey);
    prey.claimed_by = no_entity;
    if (prey.holder == fox.id) stand_at(animals, prey, fox.place);
  }
  fox.prey = no_entity;
  fox.path.clear();
  fox.awaits_search = false;
}

void restart_stuck_check(AnimalState& animals, Fox& fox) {
  fox.checked_position = fox.position;
  fox.stuck_check_at = animals.after(animals.settings.fox.stuck_check_ms);
}

void start_running(AnimalState& animals, Fox& fox, FoxState state) {
  fox.state = state;
  fox.path.clear();
  fox.awaits_search = false;
  fox.think_at = animals.now;
  restart_stuck_check(animals, fox);
}

/// The fox cannot get where it is going.
void give_up(AnimalState& animals, Fox& fox) {
  ignore_prey(animals, fox);
  return_to_wander(animals, fox);
}

void try_to_hunt(AnimalState& animals, Fox& fox) {
  if (fox.support != Support::ground) {
    fox.hunt_at = animals.after(animals.settings.fox.hunt_retry_ms);
    return;
  }
  fox.prey = choose_prey(animals, fox);
  if (fox.prey == no_entity) {
    fox.hunt_at = animals.after(animals.settings.fox.hunt_delay_ms);
    return;
  }
  animals.chicken(fox.prey).claimed_by = fox.id;
  start_running(animals, fox, FoxState::hunt);
}

const nav::NavPoint* nearest_den(const AnimalState& animals, const Fox& fox) {
  const nav::NavPoint* nearest = nullptr;
  for (const nav::NavPoint& den : animals.dens) {
    if (!animals.query.mesh().connected(fox.place, den)) continue;
    if (nearest == nullptr ||
        distance(fox.position, den.position) < distance(fox.position, nearest->position)) {
      nearest = &den;
    }
  }
  return nearest;
}

void catch_prey(AnimalState& animals, Fox& fox, Events& events) {
  events.push_back({.type = EventType::chicken_caught, .actor = fox.id, .target = fox.prey});
  take_hold(animals, animals.chicken(fox.prey), fox.id);
  start_running(animals, fox, FoxState::carry);
  if (const nav::NavPoint* den = nearest_den(animals, fox)) {
    fox.goal = *den;
  } else {
    give_up(animals, fox);
  }
}

/// Chooses the way to the goal, and asks for a search only when nothing cheaper will do.
void think(AnimalState& animals, Fox& fox) {
  fox.think_at = animals.after(animals.settings.fox.think_ms);
  if (fox.state == FoxState::hunt) {
    const Chicken& prey = animals.chicken(fox.prey);
    if (!prey.is_free()) return return_to_wander(animals, fox);
    fox.goal = prey.place;
  }
  if (!animals.query.mesh().connected(fox.place, fox.goal)) return give_up(animals, fox);
  if (animals.query.reaches_directly(fox.place, fox.goal)) {
    fox.path.corners.assign(1, fox.goal.position);
    fox.awaits_search = false;
  } else {
    fox.awaits_search = !animals.query.follow(fox.place, fox.goal, fox.path);
  }
}

void check_progress(AnimalState& animals, Fox& fox) {
  // Standing in line for a search is not being stuck.
  if (fox.awaits_search && fox.path.corners.empty()) return restart_stuck_check(animals, fox);
  if (animals.now < fox.stuck_check_at) return;
  if (distance(fox.position, fox.checked_position) < animals.settings.fox.stuck_distance) {
    return give_up(animals, fox);
  }
  restart_stuck_check(animals, fox);
}

bool has_reached(const AnimalState& animals, const Fox& fox, Vec3 target) {
  return distance(fox.position, target) <= animals.settings.fox.catch_range &&
         nothing_between(animals.view(), fox.position, target);
}

void hunt(AnimalState& animals, Fox& fox, Events& events) {
  run_along(animals, fox, fox.path.corners, animals.settings.fox.hunt_speed);
  const Chicken& prey = animals.chicken(fox.prey);
  if (prey.is_free() && has_reached(animals, fox, prey.position))
    return catch_prey(animals, fox, events);
  check_progress(animals, fox);
}

void carry(AnimalState& animals, Fox& fox, Events& events) {
  run_along(animals, fox, fox.path.corners, animals.settings.fox.carry_speed);
  Chicken& prey = animals.chicken(fox.prey);
  carry_along(prey, fox.position, fox.yaw);
  if (!has_reached(animals, fox, fox.goal.position)) return check_progress(animals, fox);
  events.push_back({.type = EventType::chicken_lost, .actor = fox.id, .target = prey.id});
  retire(animals, prey);
}

}  // namespace

EntityId choose_prey(AnimalState& animals, const Fox& fox) {
  EntityId nearest = no_entity;
  float nearest_squared = animals.settings.fox.sense_range * animals.settings.fox.sense_range;
  const auto consider = [&](const Chicken& chicken) {
    const float squared = length_squared(chicken.position - fox.position);
    const bool nearer =
        squared < nearest_squared || (squared == nearest_squared && chicken.id < nearest);
    if (!nearer || !may_hunt(animals, fox, chicken)) return;
    nearest = chicken.id;
    nearest_squared = squared;
  };
  for (const float radius : nearby_radii) {
    animals.grid.visit_near(fox.position, radius, [&](EntityId id) {
      if (animals.is_chicken(id)) consider(animals.chicken(id));
      return true;
    });
    if (nearest_squared <= radius * radius) return nearest;
  }
  for (const Chicken& chicken : animals.chickens) consider(chicken);
  return nearest;
}

void ignore_prey(AnimalState& animals, Fox& fox) {
  auto& list = fox.ignored_prey;
  std::erase_if(list, [&](const IgnoredPrey& ignored) { return animals.now >= ignored.until; });
  if (list.size() == max_ignored_prey) list.erase(list.begin());
  list.push_back({fox.prey, animals.chicken(fox.prey).generation,
                  animals.after(animals.settings.fox.pass_over_ms)});
}

void return_to_wander(AnimalState& animals, Fox& fox) {
  leave_state(animals, fox);
  const FoxSettings& settings = animals.settings.fox;
  fox.state = FoxState::wander;
  halt(fox);
  fox.hunt_at = std::max<Tick>(animals.after(settings.hunt_delay_ms),
                               animals.sim.ticks(settings.harmless_ms));
}

void become_held(AnimalState& animals, Fox& fox) {
  leave_state(animals, fox);
  fox.state = FoxState::held;
}

void step_fox(AnimalState& animals, Fox& fox, Events& events) {
  if (fox.support == Support::air) fall(animals, fox);
  const bool running = fox.state == FoxState::hunt || fox.state == FoxState::carry;
  if (running && animals.now >= fox.think_at) think(animals, fox);
  switch (fox.state) {
    case FoxState::wander:
      if (fox.support == Support::ground) wander(animals, fox, animals.settings.fox.wander_speed);
      if (animals.now >= fox.hunt_at) try_to_hunt(animals, fox);
      break;
    case FoxState::hunt: hunt(animals, fox, events); break;
    case FoxState::carry: carry(animals, fox, events); break;
    case FoxState::held: break;
  }
}

void search_paths(AnimalState& animals) {
  int budget = animals.settings.path_searches_per_tick;
  for (std::size_t asked = 0; asked < animals.foxes.size() && budget > 0; ++asked) {
    Fox& fox = animals.foxes[animals.next_searcher];
    if (++animals.next_searcher == animals.foxes.size()) animals.next_searcher = 0;
    if (!fox.awaits_search) continue;
    --budget;
    fox.awaits_search = false;
    if (animals.query.find_path(fox.place, fox.goal, fox.path) != nav::PathResult::complete) {
      give_up(animals, fox);
    }
  }
}

}  // namespace tallyho::game
