#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"

namespace tallyho::game {
namespace {

constexpr std::size_t max_passed_over = 64;

/// In a large flock prey is nearly always within one of these, and the rest need not be looked at.
constexpr std::array<float, 2> nearby_radii{100, 400};

bool may_hunt(const Herd& herd, const Fox& fox, const Chicken& chicken) {
  return chicken.is_free() && chicken.claimed_by == no_entity &&
         stage_of(herd, chicken) < last_chicken_stage &&
         std::ranges::none_of(fox.passed_over, [&](const PassedOver& passed) {
           return passed.chicken == chicken.id && passed.generation == chicken.generation &&
                  herd.now < passed.until;
         });
}

void leave_state(Herd& herd, Fox& fox) {
  if (fox.prey != no_entity) {
    Chicken& prey = herd.chicken(fox.prey);
    prey.claimed_by = no_entity;
    if (prey.holder == fox.id) stand_at(herd, prey, fox.place);
  }
  fox.prey = no_entity;
  fox.path.clear();
  fox.awaits_search = false;
}

void restart_stuck_check(Herd& herd, Fox& fox) {
  fox.checked_position = fox.position;
  fox.stuck_check_at = herd.after(herd.settings.fox.stuck_check_ms);
}

void start_running(Herd& herd, Fox& fox, FoxState state) {
  fox.state = state;
  fox.path.clear();
  fox.awaits_search = false;
  fox.think_at = herd.now;
  restart_stuck_check(herd, fox);
}

/// The fox cannot get where it is going.
void give_up(Herd& herd, Fox& fox) {
  pass_over_prey(herd, fox);
  return_to_wander(herd, fox);
}

void try_to_hunt(Herd& herd, Fox& fox) {
  if (fox.support != Support::ground) {
    fox.hunt_at = herd.after(herd.settings.fox.hunt_retry_ms);
    return;
  }
  fox.prey = choose_prey(herd, fox);
  if (fox.prey == no_entity) {
    fox.hunt_at = herd.after(herd.settings.fox.hunt_delay_ms);
    return;
  }
  herd.chicken(fox.prey).claimed_by = fox.id;
  start_running(herd, fox, FoxState::hunt);
}

const nav::Place* nearest_den(const Herd& herd, const Fox& fox) {
  const nav::Place* nearest = nullptr;
  for (const nav::Place& den : herd.dens) {
    if (!herd.query.mesh().connected(fox.place, den)) continue;
    if (nearest == nullptr ||
        distance(fox.position, den.position) < distance(fox.position, nearest->position)) {
      nearest = &den;
    }
  }
  return nearest;
}

void catch_prey(Herd& herd, Fox& fox, Events& events) {
  events.push_back({.type = EventType::chicken_caught, .actor = fox.id, .target = fox.prey});
  take_hold(herd, herd.chicken(fox.prey), fox.id);
  start_running(herd, fox, FoxState::carry);
  if (const nav::Place* den = nearest_den(herd, fox)) {
    fox.goal = *den;
  } else {
    give_up(herd, fox);
  }
}

/// Chooses the way to the goal, and asks for a search only when nothing cheaper will do.
void think(Herd& herd, Fox& fox) {
  fox.think_at = herd.after(herd.settings.fox.think_ms);
  if (fox.state == FoxState::hunt) {
    const Chicken& prey = herd.chicken(fox.prey);
    if (!prey.is_free()) return return_to_wander(herd, fox);
    fox.goal = prey.place;
  }
  if (!herd.query.mesh().connected(fox.place, fox.goal)) return give_up(herd, fox);
  if (herd.query.reaches_directly(fox.place, fox.goal)) {
    fox.path.corners.assign(1, fox.goal.position);
    fox.awaits_search = false;
  } else {
    fox.awaits_search = !herd.query.follow(fox.place, fox.goal, fox.path);
  }
}

void check_progress(Herd& herd, Fox& fox) {
  // Standing in line for a search is not being stuck.
  if (fox.awaits_search && fox.path.corners.empty()) return restart_stuck_check(herd, fox);
  if (herd.now < fox.stuck_check_at) return;
  if (distance(fox.position, fox.checked_position) < herd.settings.fox.stuck_distance) {
    return give_up(herd, fox);
  }
  restart_stuck_check(herd, fox);
}

bool has_reached(const Herd& herd, const Fox& fox, Vec3 target) {
  return distance(fox.position, target) <= herd.settings.fox.catch_range &&
         nothing_between(herd.world, fox.position, target);
}

void hunt(Herd& herd, Fox& fox, Events& events) {
  run_along(herd, fox, fox.path.corners, herd.settings.fox.hunt_speed);
  const Chicken& prey = herd.chicken(fox.prey);
  if (prey.is_free() && has_reached(herd, fox, prey.position)) return catch_prey(herd, fox, events);
  check_progress(herd, fox);
}

void carry(Herd& herd, Fox& fox, Events& events) {
  run_along(herd, fox, fox.path.corners, herd.settings.fox.carry_speed);
  Chicken& prey = herd.chicken(fox.prey);
  carry_along(prey, fox.position, fox.yaw);
  if (!has_reached(herd, fox, fox.goal.position)) return check_progress(herd, fox);
  events.push_back({.type = EventType::chicken_lost, .actor = fox.id, .target = prey.id});
  retire(herd, prey);
}

}  // namespace

EntityId choose_prey(Herd& herd, const Fox& fox) {
  EntityId nearest = no_entity;
  float nearest_squared = herd.settings.fox.sense_range * herd.settings.fox.sense_range;
  const auto consider = [&](const Chicken& chicken) {
    const float squared = length_squared(chicken.position - fox.position);
    const bool nearer =
        squared < nearest_squared || (squared == nearest_squared && chicken.id < nearest);
    if (!nearer || !may_hunt(herd, fox, chicken)) return;
    nearest = chicken.id;
    nearest_squared = squared;
  };
  for (const float radius : nearby_radii) {
    herd.grid.visit_near(fox.position, radius, [&](EntityId id) {
      if (herd.is_chicken(id)) consider(herd.chicken(id));
      return true;
    });
    if (nearest_squared <= radius * radius) return nearest;
  }
  for (const Chicken& chicken : herd.chickens) consider(chicken);
  return nearest;
}

void pass_over_prey(Herd& herd, Fox& fox) {
  auto& list = fox.passed_over;
  std::erase_if(list, [&](const PassedOver& passed) { return herd.now >= passed.until; });
  if (list.size() == max_passed_over) list.erase(list.begin());
  list.push_back(
      {fox.prey, herd.chicken(fox.prey).generation, herd.after(herd.settings.fox.pass_over_ms)});
}

void return_to_wander(Herd& herd, Fox& fox) {
  leave_state(herd, fox);
  const FoxSettings& settings = herd.settings.fox;
  fox.state = FoxState::wander;
  halt(fox);
  fox.hunt_at =
      std::max<Tick>(herd.after(settings.hunt_delay_ms), herd.sim.ticks(settings.harmless_ms));
}

void become_held(Herd& herd, Fox& fox) {
  leave_state(herd, fox);
  fox.state = FoxState::held;
}

void step_fox(Herd& herd, Fox& fox, Events& events) {
  if (fox.support == Support::air) fall(herd, fox);
  const bool running = fox.state == FoxState::hunt || fox.state == FoxState::carry;
  if (running && herd.now >= fox.think_at) think(herd, fox);
  switch (fox.state) {
    case FoxState::wander:
      if (fox.support == Support::ground) wander(herd, fox, herd.settings.fox.wander_speed);
      if (herd.now >= fox.hunt_at) try_to_hunt(herd, fox);
      break;
    case FoxState::hunt: hunt(herd, fox, events); break;
    case FoxState::carry: carry(herd, fox, events); break;
    case FoxState::held: break;
  }
}

void search_paths(Herd& herd) {
  int budget = herd.settings.path_searches_per_tick;
  for (std::size_t asked = 0; asked < herd.foxes.size() && budget > 0; ++asked) {
    Fox& fox = herd.foxes[herd.next_searcher];
    if (++herd.next_searcher == herd.foxes.size()) herd.next_searcher = 0;
    if (!fox.awaits_search) continue;
    --budget;
    fox.awaits_search = false;
    if (herd.query.find_path(fox.place, fox.goal, fox.path) != nav::PathResult::complete) {
      give_up(herd, fox);
    }
  }
}

}  // namespace tallyho::game
