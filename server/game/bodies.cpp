#include "server/game/bodies.hpp"

#include <algorithm>

#include "shared/sim/movers/push.hpp"

namespace tallyho::game {
namespace {

int number_of(const Body& body) { return body.id - first_body_id; }

/// A pack stays where players can get to it.
Contents mask_of(EntityKind kind) {
  return kind == EntityKind::pack ? stops_movement : stops_shots;
}

EntityKind kind_of(Weapon weapon) {
  if (weapon == Weapon::none) return EntityKind::pack;
  return weapon == Weapon::grenade ? EntityKind::grenade : EntityKind::projectile;
}

}  // namespace

Bodies::Bodies(const MatchSettings& settings, const Arena& arena)
    : settings_(settings),
      dynamics_(arena, settings.sim, settings.match.max_bodies),
      generations_(settings.match.max_bodies) {}

void Bodies::reset(const Arena& arena) {
  bodies_.clear();
  dynamics_ = Dynamics(arena, settings_.sim, settings_.match.max_bodies);
  generations_.resize(settings_.match.max_bodies);
}

Body& Bodies::add(Weapon weapon, const Player& thrower, const Motion& start, Tick now) {
  const EntityKind kind = kind_of(weapon);
  const bool is_rigid = weapon == Weapon::none || settings_.sim.weapons[weapon].projectile.bounces;
  if (std::ssize(bodies_) == settings_.match.max_bodies) {
    const auto oldest = std::ranges::min_element(bodies_, {}, [](const Body& body) {
      return std::pair(body.kind != EntityKind::pack, body.thrown_at);
    });
    if (!is_rigid) freeze(*oldest);
    bodies_.erase(oldest);
  }
  int number = 0;
  while (number < std::ssize(bodies_) && number_of(bodies_[number]) == number) ++number;

  if (is_rigid) dynamics_.launch(number, settings_of(weapon), mask_of(kind), start);
  return *bodies_.insert(bodies_.begin() + number,
                         {.id = static_cast<EntityId>(first_body_id + number),
                          .kind = kind,
                          .weapon = weapon,
                          .is_rigid = is_rigid,
                          .generation = ++generations_[number],
                          .thrower = thrower.ref(),
                          .team = thrower.team(),
                          .thrown_at = now,
                          .motion = start});
}

void Bodies::freeze(Body& body) {
  if (!body.is_rigid) return;
  dynamics_.stop(number_of(body));
  body.motion = dynamics_.motion(number_of(body));
}

const BodySettings& Bodies::settings_of(Weapon weapon) const {
  return weapon == Weapon::none ? settings_.medic.pack
                                : settings_.sim.weapons[weapon].projectile.body;
}

void Bodies::ride_movers(Body& body, const WorldView& level, std::span<const PlacedMover> earlier) {
  const BodySettings& settings = settings_of(body.weapon);
  const auto carried = carry(level, earlier, core_of(settings), body.motion.position, 3 * body_give,
                             mask_of(body.kind));
  if (!carried) return;
  // A grenade that is crushed still goes off in its time.
  if (body.kind == EntityKind::pack && (carried->crushed || body.sinking)) {
    body.spent = true;
  } else if (body.motion.at_rest) {
    body.motion = {carried->position};
    dynamics_.launch(number_of(body), settings, mask_of(body.kind), body.motion);
  } else {
    dynamics_.move(number_of(body), carried->position);
  }
}

void Bodies::step(const WorldView& level, std::span<const PlacedMover> earlier) {
  for (Body& body : bodies_) {
    if (body.is_rigid) ride_movers(body, level, earlier);
  }
  dynamics_.step(level);
  for (Body& body : bodies_) {
    if (body.is_rigid && !body.motion.at_rest) body.motion = dynamics_.motion(number_of(body));
  }
}

void Bodies::remove_spent() {
  for (Body& body : bodies_) {
    if (body.spent) freeze(body);
  }
  std::erase_if(bodies_, [](const Body& body) { return body.spent; });
}

}  // namespace tallyho::game
