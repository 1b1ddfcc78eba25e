#include "server/game/animals/animals.hpp"

#include <utility>

#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"

namespace tallyho::game {
namespace {

Entity entity_of(const Animal& animal, EntityKind kind, std::size_t state, EntityId link) {
  return {.id = animal.id,
          .status = {.kind = kind,
                     .generation = animal.generation,
                     .warps = animal.warps,
                     .state = static_cast<std::uint8_t>(state),
                     .link = link},
          .pose = {.position = animal.position,
                   .yaw = animal.yaw,
                   .on_ground = animal.support == Support::ground}};
}

}  // namespace

Animals::Animals(const AnimalSettings& settings, const SimSettings& sim, const Habitat& habitat,
                 std::uint64_t seed, const std::optional<Cast>& cast)
    : herd_(populate(settings, sim, habitat, seed, cast)) {}

Animals::Animals(Animals&&) noexcept = default;
Animals& Animals::operator=(Animals&&) noexcept = default;
Animals::~Animals() = default;

void Animals::step(Events& events) {
  Herd& herd = *herd_;
  ++herd.now;
  for (Chicken& chicken : herd.chickens) step_chicken(herd, chicken, events);
  for (Fox& fox : herd.foxes) step_fox(herd, fox, events);
  search_paths(herd);
}

void Animals::append_entities(std::vector<Entity>& entities) const {
  for (const Fox& fox : herd_->foxes) {
    const EntityId link = fox.state == FoxState::carry ? fox.prey : fox.holder;
    entities.push_back(entity_of(fox, EntityKind::fox, index_of(fox.state), link));
  }
  for (const Chicken& chicken : herd_->chickens) {
    if (chicken.support == Support::gone) continue;
    entities.push_back(
        entity_of(chicken, EntityKind::chicken, stage_of(*herd_, chicken), chicken.holder));
  }
}

int Animals::fox_count() const { return static_cast<int>(herd_->foxes.size()); }

FoxView Animals::fox(int index) const {
  const Fox& fox = herd_->foxes[index];
  return {fox.id, fox.position, fox.state, fox.prey, fox.path.corners};
}

EntityId Animals::within_reach(Vec3 soles) const {
  EntityId nearest = no_entity;
  float nearest_distance = herd_->settings.reach;
  herd_->grid.visit_near(soles, nearest_distance, [&](EntityId id) {
    const Vec3 position = herd_->animal(id).position;
    const float away = distance(soles, position);
    if (away <= nearest_distance && nothing_between(herd_->world, soles, position)) {
      nearest = id;
      nearest_distance = away;
    }
    return true;
  });
  return nearest;
}

EntityId Animals::held_by(Slot holder) const { return herd_->held[holder]; }

void Animals::pick_up(Slot holder, EntityId animal, Events& events) {
  Herd& herd = *herd_;
  const bool exists = herd.is_fox(animal) || herd.is_chicken(animal);
  if (held_by(holder) != no_entity || !exists || !herd.animal(animal).is_free()) return;
  if (herd.is_fox(animal)) become_held(herd, herd.fox(animal));
  take_hold(herd, herd.animal(animal), holder);
  herd.held[holder] = animal;
  events.push_back({.type = EventType::picked_up, .actor = holder, .target = animal});
}

void Animals::move_with(Slot holder, Vec3 soles, Angle yaw) {
  if (held_by(holder) != no_entity) carry_along(herd_->animal(held_by(holder)), soles, yaw);
}

void Animals::put_down(Slot holder, Events& events) {
  Herd& herd = *herd_;
  const EntityId id = std::exchange(herd.held[holder], no_entity);
  if (id == no_entity) return;
  Animal& animal = herd.animal(id);
  if (!let_fall(herd, animal, animal.position)) {
    stand_at(herd, animal, animal.home);
    ++animal.warps;
  }
  if (herd.is_fox(id)) return_to_wander(herd, herd.fox(id));
  events.push_back({.type = EventType::put_down, .actor = holder, .target = id});
}

bool Animals::deliver(Slot holder, Team team, Events& events) {
  const EntityId id = held_by(holder);
  if (!herd_->is_chicken(id)) return false;
  events.push_back(
      {.type = EventType::chicken_delivered, .actor = holder, .target = id, .team = team});
  retire(*herd_, herd_->chicken(id));
  return true;
}

void Animals::shoot(EntityId fox) {
  if (herd_->is_fox(fox) && herd_->fox(fox).state == FoxState::carry) {
    return_to_wander(*herd_, herd_->fox(fox));
  }
}

}  // namespace tallyho::game
