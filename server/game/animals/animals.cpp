#include "server/game/animals/animals.hpp"

#include <utility>

#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"

namespace tallyho::game {
namespace {

Entity entity_of(const Animal& animal, EntityKind kind, std::size_t state, EntityId link) {
  return {
      .id = animal.id,
      .status = {.kind = kind,
                 .generation = animal.generation,
                 .warps = animal.warps,
                 .state = static_cast<std::uint8_t>(state),
                 .link = link},
      .pose = {.position = animal.position,
               .yaw = animal.yaw,
               .on_ground = animal.support == Support::ground || animal.support == Support::mover}};
}

}  // namespace

Animals::Animals(const AnimalSettings& settings, const SimSettings& sim, const AnimalWorld& world,
                 std::uint64_t seed, const std::optional<AnimalSpawns>& spawns)
    : state_(populate(settings, sim, world, seed, spawns)) {}

Animals::Animals(Animals&&) noexcept = default;
Animals& Animals::operator=(Animals&&) noexcept = default;
Animals::~Animals() = default;

EntityId Animals::add(EntityKind kind, Vec3 position) {
  assert(kind == EntityKind::fox || kind == EntityKind::chicken);
  return kind == EntityKind::fox ? add_fox(*state_, position) : add_chicken(*state_, position);
}

void Animals::step(Events& events, std::span<const PlacedMover> movers,
                   std::span<const PlacedMover> earlier) {
  AnimalState& animals = *state_;
  ++animals.now;
  if (!movers.empty()) follow_movers(animals, movers, earlier);
  for (Chicken& chicken : animals.chickens) step_chicken(animals, chicken, events);
  for (Fox& fox : animals.foxes) step_fox(animals, fox, events);
  search_paths(animals);
}

void Animals::append_entities(std::vector<Entity>& entities) const {
  for (const Fox& fox : state_->foxes) {
    const EntityId link = fox.state == FoxState::carry ? fox.prey : fox.holder;
    entities.push_back(entity_of(fox, EntityKind::fox, index_of(fox.state), link));
  }
  for (const Chicken& chicken : state_->chickens) {
    if (chicken.support == Support::gone) continue;
    entities.push_back(
        entity_of(chicken, EntityKind::chicken, stage_of(*state_, chicken), chicken.holder));
  }
}

int Animals::fox_count() const { return static_cast<int>(state_->foxes.size()); }

FoxView Animals::fox(int index) const {
  const Fox& fox = state_->foxes[index];
  return {fox.id, fox.position, fox.state, fox.prey, fox.path.corners};
}

EntityId Animals::within_reach(Vec3 soles) const {
  EntityId nearest = no_entity;
  float nearest_distance = state_->settings.reach;
  state_->grid.visit_near(soles, nearest_distance, [&](EntityId id) {
    const Vec3 position = state_->animal(id).position;
    const float away = distance(soles, position);
    if (away <= nearest_distance && nothing_between(state_->view(), soles, position)) {
      nearest = id;
      nearest_distance = away;
    }
    return true;
  });
  return nearest;
}

EntityId Animals::held_by(Slot holder) const { return state_->held[holder]; }

void Animals::pick_up(Slot holder, EntityId animal, Events& events) {
  AnimalState& animals = *state_;
  const bool exists = animals.is_fox(animal) || animals.is_chicken(animal);
  if (held_by(holder) != no_entity || !exists || !animals.animal(animal).is_free()) return;
  if (animals.is_fox(animal)) become_held(animals, animals.fox(animal));
  take_hold(animals, animals.animal(animal), holder);
  animals.held[holder] = animal;
  events.push_back({.type = EventType::picked_up, .actor = holder, .target = animal});
}

void Animals::move_with(Slot holder, Vec3 soles, Angle yaw) {
  if (held_by(holder) != no_entity) carry_along(state_->animal(held_by(holder)), soles, yaw);
}

void Animals::put_down(Slot holder, Events& events) {
  AnimalState& animals = *state_;
  const EntityId id = std::exchange(animals.held[holder], no_entity);
  if (id == no_entity) return;
  Animal& animal = animals.animal(id);
  if (!let_fall(animals, animal, animal.position)) send_home(animals, animal);
  if (animals.is_fox(id)) return_to_wander(animals, animals.fox(id));
  events.push_back({.type = EventType::put_down, .actor = holder, .target = id});
}

bool Animals::deliver(Slot holder, Team team, Events& events) {
  const EntityId id = held_by(holder);
  if (!state_->is_chicken(id)) return false;
  events.push_back(
      {.type = EventType::chicken_delivered, .actor = holder, .target = id, .team = team});
  retire(*state_, state_->chicken(id));
  return true;
}

void Animals::shoot(EntityId fox) {
  if (state_->is_fox(fox) && state_->fox(fox).state == FoxState::carry) {
    return_to_wander(*state_, state_->fox(fox));
  }
}

}  // namespace tallyho::game
