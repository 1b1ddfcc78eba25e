#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"

namespace tallyho::game {

int stage_of(const Herd& herd, const Chicken& chicken) {
  const Tick age = herd.now - chicken.born;
  int stage = 0;
  while (stage <= last_chicken_stage && age >= herd.stage_ends[stage]) ++stage;
  return stage;
}

void step_chicken(Herd& herd, Chicken& chicken, Events& events) {
  if (chicken.support == Support::gone) return;
  if (stage_of(herd, chicken) > last_chicken_stage) {
    if (chicken.holder < max_slots) {
      events.push_back(
          {.type = EventType::put_down, .actor = chicken.holder, .target = chicken.id});
    }
    retire(herd, chicken);
  } else if (chicken.support == Support::air) {
    fall(herd, chicken);
  } else if (chicken.support == Support::ground) {
    wander(herd, chicken, herd.settings.chicken.speed);
  }
}

void retire(Herd& herd, Chicken& chicken) {
  if (chicken.claimed_by != no_entity) return_to_wander(herd, herd.fox(chicken.claimed_by));
  if (chicken.holder < max_slots) herd.held[chicken.holder] = no_entity;
  if (herd.nests.empty()) {
    chicken.support = Support::gone;
    chicken.holder = no_entity;
    herd.grid.remove(chicken.id);
    return;
  }
  const nav::Place& nest = herd.nests[herd.random.below(herd.nests.size())];
  ++chicken.generation;
  chicken.born = herd.now;
  chicken.home = scatter(herd, nest, (herd.chickens.size() - 1) / herd.nests.size() + 1);
  stand_at(herd, chicken, chicken.home);
}

}  // namespace tallyho::game
