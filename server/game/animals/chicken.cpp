#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"

namespace tallyho::game {

int stage_of(const AnimalState& animals, const Chicken& chicken) {
  const Tick age = animals.now - chicken.born;
  int stage = 0;
  while (stage <= last_chicken_stage && age >= animals.stage_ends[stage]) ++stage;
  return stage;
}

void step_chicken(AnimalState& animals, Chicken& chicken, Events& events) {
  if (chicken.support == Support::gone) return;
  if (stage_of(animals, chicken) > last_chicken_stage) {
    if (chicken.holder < max_slots) {
      events.push_back(
          {.type = EventType::put_down, .actor = chicken.holder, .target = chicken.id});
    }
    retire(animals, chicken);
  } else if (chicken.support == Support::air) {
    fall(animals, chicken);
  } else if (chicken.support == Support::ground) {
    wander(animals, chicken, animals.settings.chicken.speed);
  }
}

void retire(AnimalState& animals, Chicken& chicken) {
  if (chicken.claimed_by != no_entity) return_to_wander(animals, animals.fox(chicken.claimed_by));
  if (chicken.holder < max_slots) animals.held[chicken.holder] = no_entity;
  if (animals.nests.empty()) {
    chicken.support = Support::gone;
    chicken.holder = no_entity;
    animals.grid.remove(chicken.id);
    return;
  }
  const nav::NavPoint& nest = animals.nests[animals.random.below(animals.nests.size())];
  ++chicken.generation;
  chicken.born = animals.now;
  chicken.home = scatter(animals, nest, (animals.chickens.size() - 1) / animals.nests.size() + 1);
  stand_at(animals, chicken, chicken.home);
}

}  // namespace tallyho::game
