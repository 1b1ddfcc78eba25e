#include "server/game/animals/behaviour.hpp"
#include "server/game/animals/motion.hpp"
#include "shared/sim/movers/push.hpp"

namespace tallyho::game {
namespace {

/// An animal rides a mover that is this near below it.
constexpr float riding_gap = 2;
/// It steps off to ground that is this near.
constexpr float step_across = 96;
constexpr float step_height = 18;
constexpr float wall_margin = 24;

bool stands_on_mover(const AnimalState& animals, Vec3 position) {
  return animals.view()
      .sweep_movers({}, animal_hull, position + up, position - up * (2 * riding_gap),
                    stops_movement)
      .hit();
}

/// The place on the navmesh from which it can walk on as usual.
std::optional<nav::NavPoint> place_beside(const AnimalState& animals, Vec3 position, float across) {
  const auto place = animals.query.locate(position, across, step_height);
  if (!place || !nothing_between(animals.view(), position, place->position)) return std::nullopt;
  return place;
}

/// After something else than its own legs has moved it.
void settle(AnimalState& animals, Animal& animal, Vec3 position) {
  const bool is_on_mover = stands_on_mover(animals, position);
  // One that is pushed towards a wall leaves the navmesh before it meets the wall.
  const bool is_pushed = !is_on_mover && animal.support == Support::ground;
  if (const auto place = place_beside(animals, position, is_pushed ? wall_margin : 1)) {
    if (animal.support == Support::mover) stand_at(animals, animal, *place);
    animal.place = *place;
    animal.position = position;
    animals.grid.put(animal.id, position);
  } else if (is_on_mover) {
    ride_at(animals, animal, position);
  } else if (!let_fall(animals, animal, position)) {
    send_home(animals, animal);
  }
}

void meet_movers(AnimalState& animals, Animal& animal, std::span<const PlacedMover> earlier,
                 float speed) {
  if (!animal.is_free()) return;
  const auto carried = carry(animals.view(), earlier, animal_hull, animal.position, riding_gap);
  if (carried && carried->crushed) return send_home(animals, animal);
  if (!carried && animal.support != Support::mover) {
    const bool drops = animal.support == Support::ground && lacks_bridge(animals, animal.position);
    if (drops && !let_fall(animals, animal, animal.position)) send_home(animals, animal);
    return;
  }
  Vec3 position = carried ? carried->position : animal.position;
  if (animal.support == Support::mover) {
    if (const auto shore = place_beside(animals, position, step_across)) {
      const Vec3 way = horizontal(shore->position - position);
      position += normalized(way) * std::min(length(way), speed * animals.sim.tick_seconds());
      if (speed > 0) animal.yaw = yaw_of(way);
    }
  }
  settle(animals, animal, position);
}

}  // namespace

void follow_movers(AnimalState& animals, std::span<const PlacedMover> movers,
                   std::span<const PlacedMover> earlier) {
  animals.movers.assign(movers.begin(), movers.end());
  animals.query.close_barriers(movers);
  for (Chicken& chicken : animals.chickens)
    meet_movers(animals, chicken, earlier, animals.settings.chicken.speed);
  for (Fox& fox : animals.foxes) {
    const std::uint8_t warps = fox.warps;
    meet_movers(animals, fox, earlier, animals.settings.fox.wander_speed);
    const bool is_running = fox.state == FoxState::hunt || fox.state == FoxState::carry;
    if (is_running && (fox.support != Support::ground || fox.warps != warps))
      return_to_wander(animals, fox);
  }
}

}  // namespace tallyho::game
