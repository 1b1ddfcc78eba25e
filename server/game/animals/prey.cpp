#include "server/game/animals/prey.hpp"

#include "server/game/animals/chicken.hpp"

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

}  // namespace tallyho::game
