#include "shared/bot_ai/goal.hpp"

#include <optional>

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho::bot_ai {
namespace {

constexpr float anywhere = 4 * world_extent;
/// A teammate who is down this near comes before any who is only hurt.
constexpr float urgent_range = 500;
constexpr float first_aid_range = 1600;
constexpr float pack_range = 300;
constexpr float passing_range = 64;
constexpr float fox_shooting_range = 160;
/// A whole pack does good at this health and below.
constexpr int hurt_health = 80;
/// Bounds the cost of choosing a target in a crowd.
constexpr int max_sight_checks = 6;

/// Those that may be the subject of a goal.
struct Subjects {
  const Perception& perception;
  std::span<const EntityId> given_up;

  const Entity* nearest(float range, auto wanted) const {
    return perception.nearest(range, [&](const Entity& entity) {
      return wanted(entity) && std::ranges::count(given_up, entity.id) == 0;
    });
  }
};

std::optional<Goal> goal_at(Task task, const Entity* subject) {
  if (subject == nullptr) return std::nullopt;
  return Goal{task, subject->id};
}

bool can_throw_pack(const Perception& perception) {
  return has_ability(perception.self, Ability::pack, perception.settings) &&
         100 * charge_of(perception.self, perception.settings) >=
             static_cast<float>(perception.settings.charge.pack_cost_percent);
}

std::optional<Goal> dispose_of_load(const Perception& perception) {
  const Entity* load = perception.nearest(
      anywhere, [&](const Entity& entity) { return entity.status.link == perception.slot; });
  if (load == nullptr) return std::nullopt;
  if (perception.objective) return Goal{Task::objective};
  if (load->status.kind == EntityKind::object) return std::nullopt;
  return Goal{load->status.kind == EntityKind::chicken ? Task::deliver : Task::let_go};
}

std::optional<Goal> give_first_aid(const Perception& perception, const Subjects& subjects) {
  if (!has_ability(perception.self, Ability::revive, perception.settings)) return std::nullopt;
  const Entity* fallen = subjects.nearest(urgent_range, [&](const Entity& entity) {
    return perception.is_teammate(entity) && entity.status.health == 0;
  });
  if (fallen != nullptr) return Goal{Task::revive, fallen->id};
  const bool has_pack = can_throw_pack(perception);
  const float range = perception.objective ? pack_range : first_aid_range;
  const Entity* patient = subjects.nearest(range, [&](const Entity& entity) {
    const Status& status = entity.status;
    // Medics heal by themselves.
    const bool needs_pack =
        status.health <= hurt_health && status.state != index_of(PlayerClass::medic);
    return perception.is_teammate(entity) && (status.health == 0 || (has_pack && needs_pack));
  });
  if (patient == nullptr) return std::nullopt;
  return Goal{patient->status.health == 0 ? Task::revive : Task::heal, patient->id};
}

bool has_use_for(const Status& item, const Perception& perception) {
  const PlayerState& self = perception.self;
  const SimSettings& settings = perception.settings;
  const bool is_hurt = perception.health <= hurt_health && self.player_class != PlayerClass::medic;
  const auto weapon = static_cast<Weapon>(item.state);
  switch (item.kind) {
    case EntityKind::pack: return is_hurt && item.state == 0;
    case EntityKind::health_item: return is_hurt;
    case EntityKind::weapon_item:
      return settings.weapons.has(weapon) && !carries(self, weapon, settings);
    case EntityKind::ammo_item:
      return settings.weapons.has(weapon) && carries(self, weapon, settings) &&
             spare_rounds(self, weapon, settings) == 0;
    default: return false;
  }
}

std::optional<Goal> pick_up(const Perception& perception, const Subjects& subjects) {
  return goal_at(Task::pick_up, subjects.nearest(pack_range, [&](const Entity& entity) {
    return has_use_for(entity.status, perception);
  }));
}

/// Damage a second, roughly.
float worth_of(const WeaponSettings& weapon, float range) {
  constexpr float target_radius = 24;
  constexpr float radians_per_degree = 0.0175F;
  if (range > weapon.range || (weapon.splash_damage > 0 && range < weapon.splash_radius)) return 0;
  const float scatter = std::max(1.0F, range * weapon.spread * radians_per_degree / target_radius);
  // A target has time to get out of a projectile's way.
  const float lead = weapon.kind == WeaponKind::hitscan
                         ? 1
                         : std::max(1.0F, 2 * range / std::max(weapon.projectile.speed, 1.0F));
  // What a blast lacks in damage, it makes up for in not needing to hit.
  const auto damage =
      static_cast<float>((weapon.damage + 2 * weapon.splash_damage) * weapon.pellets);
  return damage * 1000 / static_cast<float>(weapon.cooldown_ms + 1) / (scatter * scatter * lead);
}

std::optional<Goal> fetch_chicken(const Subjects& subjects, float range, const Goal& present) {
  const auto is_free_chicken = [](const Entity& entity) {
    return entity.status.kind == EntityKind::chicken && entity.status.link == no_entity;
  };
  const Entity* nearest = subjects.nearest(range, is_free_chicken);
  // The way to one chicken may pass nearer to another, whose own way leads back again.
  const Entity* chosen = subjects.nearest(2 * range, [&](const Entity& entity) {
    return entity.id == present.subject && is_free_chicken(entity);
  });
  const Perception& perception = subjects.perception;
  const bool changes =
      chosen == nullptr || (nearest != nullptr &&
                            perception.distance_to(*nearest) < perception.distance_to(*chosen) / 3);
  return goal_at(Task::fetch, changes ? nearest : chosen);
}

std::optional<Goal> chase_enemy(const Perception& perception, const Subjects& subjects) {
  return goal_at(Task::chase, subjects.nearest(anywhere, [&](const Entity& entity) {
    return perception.is_living_enemy(entity);
  }));
}

}  // namespace

Goal choose_goal(const Perception& perception, bool herder, const Goal& present,
                 std::span<const EntityId> given_up) {
  const Subjects subjects{perception, given_up};
  if (const auto goal = dispose_of_load(perception)) return *goal;
  if (const auto goal = give_first_aid(perception, subjects)) return *goal;
  if (const auto goal = pick_up(perception, subjects)) return *goal;
  if (perception.objective) return {Task::objective};
  const float fetching_range = perception.coops.empty() ? 0 : (herder ? anywhere : passing_range);
  if (const auto goal = fetch_chicken(subjects, fetching_range, present)) return *goal;
  return chase_enemy(perception, subjects).value_or(Goal{});
}

EntityId choose_target(const Perception& perception, bool herder, float range) {
  const Vec3 eye = eye_of(perception.self, perception.settings);
  int checks = 0;
  const Entity* target = perception.nearest(range, [&](const Entity& entity) {
    const bool is_thief = herder && entity.status.kind == EntityKind::fox &&
                          entity.status.state == index_of(FoxState::carry) &&
                          perception.distance_to(entity) < fox_shooting_range;
    return (is_thief || perception.is_living_enemy(entity)) && ++checks <= max_sight_checks &&
           perception.world.in_sight(eye, entity.pose.position + up * aim_height);
  });
  return target == nullptr ? no_entity : target->id;
}

Weapon choose_weapon(const Perception& perception, float range) {
  // Changing takes time, and distances waver.
  constexpr float keeping_bonus = 1.5F;
  const PlayerState& self = perception.self;
  const SimSettings& settings = perception.settings;
  const Weapon held = weapon_in_hand(self, settings);
  Weapon best = held;
  float most = -1;
  for (const Weapon weapon : settings.weapons.ids()) {
    if (!carries(self, weapon, settings) || !has_ammunition(self, weapon, settings)) continue;
    const float worth =
        worth_of(settings.weapons[weapon], range) * (weapon == held ? keeping_bonus : 1);
    if (worth <= most) continue;
    most = worth;
    best = weapon;
  }
  return best;
}

}  // namespace tallyho::bot_ai
