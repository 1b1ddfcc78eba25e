#include "server/game/bodies.hpp"

#include <algorithm>
#include <cassert>

namespace tallyho::game {
namespace {

int number_of(const Body& body) { return body.id - first_body_id; }

}  // namespace

Bodies::Bodies(const MatchSettings& settings, const Arena& arena)
    : settings_(settings),
      dynamics_(arena, settings.sim, settings.match.max_bodies),
      generations_(settings.match.max_bodies) {}

void Bodies::reset(const Arena& arena) {
  bodies_.clear();
  dynamics_ = Dynamics(arena, settings_.sim, settings_.match.max_bodies);
}

const Body& Bodies::add(EntityKind kind, const Player& thrower, const Motion& start, Tick now) {
  assert(kind == EntityKind::pack || kind == EntityKind::grenade);
  if (std::ssize(bodies_) == settings_.match.max_bodies) {
    bodies_.erase(std::ranges::min_element(bodies_, {}, [](const Body& body) {
      return std::pair(body.kind != EntityKind::pack, body.thrown_at);
    }));
  }
  int number = 0;
  while (number < std::ssize(bodies_) && number_of(bodies_[number]) == number) ++number;

  const bool is_pack = kind == EntityKind::pack;
  dynamics_.launch(number, is_pack ? settings_.medic.pack : settings_.combat.grenade, start);
  return *bodies_.insert(bodies_.begin() + number,
                         {.id = static_cast<EntityId>(first_body_id + number),
                          .kind = kind,
                          .generation = ++generations_[number],
                          .thrower = thrower.ref(),
                          .team = thrower.team(),
                          .thrown_at = now,
                          .motion = start});
}

void Bodies::freeze(Body& body) {
  dynamics_.stop(number_of(body));
  body.motion = dynamics_.motion(number_of(body));
}

void Bodies::step() {
  dynamics_.step();
  for (Body& body : bodies_) {
    if (!body.motion.at_rest) body.motion = dynamics_.motion(number_of(body));
  }
}

void Bodies::remove_spent() {
  for (Body& body : bodies_) {
    if (body.spent) freeze(body);
  }
  std::erase_if(bodies_, [](const Body& body) { return body.spent; });
}

}  // namespace tallyho::game
