// What a bot's decisions are made from.
#pragma once

#include <algorithm>
#include <span>

#include "shared/nav/steering.hpp"
#include "shared/sim/match/entity.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::bot_ai {

/// All that a playing bot knows at one tick, which is what its client knows.
struct Perception {
  Slot slot = 0;
  Team team = Team::spectator;
  int health = 0;
  const PlayerState& self;
  const SimSettings& settings;
  WorldView world;  ///< with every mover, in order
  std::span<const Coop> coops;
  std::span<const Entity> entities;  ///< where they appear
  std::optional<Vec3> objective;     ///< where the mode wants it to go

  nav::Agent agent() const { return {self, settings, world}; }

  const Entity* find(EntityId id) const {
    const auto found = std::ranges::find(entities, id, &Entity::id);
    return found == entities.end() ? nullptr : &*found;
  }

  float distance_to(const Entity& entity) const {
    return distance(self.position, entity.pose.position);
  }

  /// The nearest other entity within `range` that is `wanted`.
  template <typename Predicate>
  const Entity* nearest(float range, Predicate wanted) const {
    const Entity* best = nullptr;
    float best_squared = range * range;
    for (const Entity& entity : entities) {
      const float squared = length_squared(entity.pose.position - self.position);
      if (squared >= best_squared || entity.id == slot || !wanted(entity)) continue;
      best = &entity;
      best_squared = squared;
    }
    return best;
  }

  bool is_teammate(const Entity& entity) const {
    return entity.status.kind == EntityKind::player && entity.status.team == team;
  }
  bool is_living_enemy(const Entity& entity) const {
    return entity.status.kind == EntityKind::player && entity.status.team != team &&
           entity.status.health > 0;
  }

  /// The button, unless it is already down: abilities fire on a fresh press.
  Buttons tap(Button button) const { return bit_of(button) & ~self.held; }
};

}  // namespace tallyho::bot_ai
