#include <algorithm>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

constexpr int crush_interval_ms = 50;
constexpr int liquid_interval_ms = 250;

/// There is no limit upward or sideways: whatever is out there falls.
bool has_left_world(const MatchState& match, Vec3 position) {
  return position.z < match.arena->level.bounds.min.z - match.settings.combat.fall_limit;
}

/// Of all that is due to act on a player in one step, the worst does.
class Dose {
 public:
  Dose(const MatchState& match, const Player& player) : match_(match), player_(player) {}

  /// Doses share one timer, so one that would kill does not wait for it.
  void offer(Hazard hazard, int damage, int interval_ms) {
    const bool is_due = player_.harmed_at == 0 || damage >= lethal_damage ||
                        match_.tick - player_.harmed_at >= match_.settings.sim.ticks(interval_ms);
    if (!is_due || damage == 0 || (damage_ != 0 && damage <= damage_)) return;
    damage_ = damage;
    hazard_ = hazard;
  }

  int damage() const { return damage_; }
  Hazard hazard() const { return hazard_; }

 private:
  const MatchState& match_;
  const Player& player_;
  int damage_ = 0;
  Hazard hazard_ = Hazard::none;
};

/// For each of the feet, the waist and the eyes.
int liquid_damage(const MatchState& match, const PlayerState& state) {
  const auto damage_in = [&combat = match.settings.combat](Medium medium) {
    return medium == Medium::lava ? combat.lava_damage
                                  : (medium == Medium::slime ? combat.slime_damage : 0);
  };
  const World& world = match.arena->world;
  const int at_feet = damage_in(world.liquid_at(state.position + up));
  if (!is_liquid(state.medium)) return at_feet;
  return at_feet + damage_in(state.medium) +
         damage_in(world.liquid_at(eye_of(state, match.settings.sim)));
}

}  // namespace

void reset_movers(MatchState& match) {
  match.level_start = match.tick;
  match.movers = Movers(match.arena->world, match.settings.sim.tick_rate);
  match.movers.place_all(0, match.placed_movers);
}

void place_movers(MatchState& match) {
  match.earlier_movers = match.placed_movers;
  match.movers.place_all(match.level_tick(), match.placed_movers);
}

void shoot_mover(MatchState& match, MoverId mover) {
  const Geometry& geometry = match.arena->world.geometry();
  const ActuatorId actuator = geometry.movers[mover].actuator;
  if (geometry.actuators[actuator].shootable) match.movers.activate(actuator, match.level_tick());
}

void suffer_hazards(MatchState& match, Player& player, Vec3 from, const StepResult& step) {
  if (!player.is_alive()) return;
  const Geometry& geometry = match.arena->world.geometry();
  const PlayerState& state = player.state;
  const Box hull = hull_of(state, match.settings.sim);
  if (step.teleported || match.settings.sim.version < 2) from = state.position;
  const Box way = hull.moved(from).merged(hull.moved(state.position));

  Dose dose(match, player);
  if (has_left_world(match, state.position)) dose.offer(Hazard::fall, lethal_damage, 0);
  for (const auto& [volume, damage, interval_ms] : geometry.hurt_volumes) {
    if (volume.bounds.overlaps(way) && reaches(volume, hull, from, state.position))
      dose.offer(Hazard::volume, damage, interval_ms);
  }
  if (const int damage = match.arena->has_harmful_liquids ? liquid_damage(match, state) : 0) {
    const bool is_lava = state.medium == Medium::lava ||
                         match.arena->world.liquid_at(state.position + up) == Medium::lava;
    dose.offer(is_lava ? Hazard::lava : Hazard::slime, damage, liquid_interval_ms);
  }
  for (const ActuatorId id : step.blocked.all())
    dose.offer(Hazard::crush, geometry.actuators[id].damage, crush_interval_ms);

  if (dose.damage() == 0) return;
  if (dose.damage() < player.health) player.harmed_at = match.tick;
  if (dose.damage() > 0)
    return hurt(match, player, dose.damage(), nullptr, Weapon::none, dose.hazard());
  heal(player, -dose.damage(), full_health(player.state, match.settings));
}

void lose_fallen_bodies(MatchState& match) {
  for (Body& body : match.bodies.all()) {
    if (has_left_world(match, body.motion.position)) body.spent = true;
  }
}

}  // namespace tallyho::game
