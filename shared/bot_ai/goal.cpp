#include "shared/bot_ai/goal.hpp"

#include <optional>

#include "shared/sim/movement/step.hpp"

namespace tallyho::client {
namespace {

constexpr float anywhere = 4 * world_extent;
/// A teammate who is down this near comes before any who is only hurt.
constexpr float urgent_range = 500;
constexpr float first_aid_range = 1600;
constexpr float pack_range = 300;
constexpr float passing_range = 64;
constexpr float shooting_range = 500;
constexpr float fox_shooting_range = 160;
/// A whole pack does good at this health and below.
constexpr int hurt_health = 80;
/// Bounds the cost of choosing a target in a crowd.
constexpr int max_sight_checks = 6;

std::optional<Errand> errand_to(Task task, const Entity* subject) {
  if (subject == nullptr) return std::nullopt;
  return Errand{task, subject->id};
}

bool can_throw_pack(const Senses& senses) {
  return 100 * charge_of(senses.self, senses.settings) >=
         static_cast<float>(senses.settings.charge.pack_cost_percent);
}

std::optional<Errand> dispose_of_load(const Senses& senses) {
  const Entity* load = senses.nearest(
      anywhere, [&](const Entity& entity) { return entity.status.link == senses.slot; });
  if (load == nullptr) return std::nullopt;
  return Errand{load->status.kind == EntityKind::chicken ? Task::deliver : Task::let_go};
}

std::optional<Errand> give_first_aid(const Senses& senses) {
  if (senses.self.player_class != PlayerClass::medic) return std::nullopt;
  const Entity* fallen = senses.nearest(urgent_range, [&](const Entity& entity) {
    return senses.is_teammate(entity) && entity.status.health == 0;
  });
  if (fallen != nullptr) return Errand{Task::revive, fallen->id};
  const bool has_pack = can_throw_pack(senses);
  const Entity* patient = senses.nearest(first_aid_range, [&](const Entity& entity) {
    const Status& status = entity.status;
    // Medics heal by themselves.
    const bool needs_pack =
        status.health <= hurt_health && status.state != index_of(PlayerClass::medic);
    return senses.is_teammate(entity) && (status.health == 0 || (has_pack && needs_pack));
  });
  if (patient == nullptr) return std::nullopt;
  return Errand{patient->status.health == 0 ? Task::revive : Task::heal, patient->id};
}

std::optional<Errand> take_pack(const Senses& senses) {
  if (senses.health > hurt_health || senses.self.player_class == PlayerClass::medic) {
    return std::nullopt;
  }
  return errand_to(Task::take_pack, senses.nearest(pack_range, [](const Entity& entity) {
    return entity.status.kind == EntityKind::pack && entity.status.state == 0;
  }));
}

std::optional<Errand> fetch_chicken(const Senses& senses, float range) {
  return errand_to(Task::fetch, senses.nearest(range, [](const Entity& entity) {
    return entity.status.kind == EntityKind::chicken && entity.status.link == no_entity;
  }));
}

std::optional<Errand> chase_enemy(const Senses& senses) {
  return errand_to(Task::chase, senses.nearest(anywhere, [&](const Entity& entity) {
    return senses.is_living_enemy(entity);
  }));
}

}  // namespace

Errand choose_errand(const Senses& senses, bool herder) {
  if (const auto errand = dispose_of_load(senses)) return *errand;
  if (const auto errand = give_first_aid(senses)) return *errand;
  if (const auto errand = take_pack(senses)) return *errand;
  if (const auto errand = fetch_chicken(senses, herder ? anywhere : passing_range)) return *errand;
  return chase_enemy(senses).value_or(Errand{});
}

EntityId choose_target(const Senses& senses, bool herder) {
  const Vec3 eye = eye_of(senses.self, senses.settings);
  int checks = 0;
  const Entity* target = senses.nearest(shooting_range, [&](const Entity& entity) {
    const bool is_thief = herder && entity.status.kind == EntityKind::fox &&
                          entity.status.state == index_of(FoxState::carry) &&
                          senses.distance_to(entity) < fox_shooting_range;
    return (is_thief || senses.is_living_enemy(entity)) && ++checks <= max_sight_checks &&
           senses.world.in_sight(eye, entity.pose.position + up * aim_height);
  });
  return target == nullptr ? no_entity : target->id;
}

}  // namespace tallyho::client
