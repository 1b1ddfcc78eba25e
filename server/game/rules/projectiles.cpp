#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// One tick of a projectile that is no rigid body. It meets players where they are now.
Impact fly(MatchState& match, Body& body, const Player& shooter) {
  const SimSettings& sim = match.settings.sim;
  Motion& motion = body.motion;
  const float gravity = sim.movement.gravity * sim.weapons[body.weapon].projectile.gravity_factor;
  const Vec3 before = motion.velocity;
  motion.velocity.z -= gravity * sim.tick_seconds();
  const Vec3 end = motion.position + (before + motion.velocity) * (sim.tick_seconds() / 2);
  const Impact impact = first_impact(match, shooter, match.world(), motion.position, end, 0, {});
  motion.position = impact.point;
  return impact;
}

void advance(MatchState& match, Body& body) {
  const WeaponSettings& row = match.settings.sim.weapons[body.weapon];
  // It is a dud once its thrower has left the team, or it could be turned on old teammates.
  Player* thrower = match.players.find(body.thrower);
  const bool is_dud =
      thrower == nullptr || thrower->team() != body.team || match.phase != Phase::play;
  Impact impact;
  if (!body.is_rigid) {
    body.spent = body.spent || is_dud || !Box{}.grown(world_extent).contains(body.motion.position);
    if (body.spent) return;
    impact = fly(match, body, *thrower);
  }
  const int fuse_ticks = match.settings.sim.ticks(row.projectile.fuse_ms);
  if (!impact.is_hit && match.tick - body.thrown_at < fuse_ticks) return;
  body.spent = true;
  if (is_dud) return;
  const Attack attack{*thrower, body.weapon, body.damage_factor};
  strike(match, attack, impact, normalized(body.motion.velocity));
  if (row.has_blast()) blast(match, attack, body.motion.position, body.id);
}

}  // namespace

void launch_projectiles(MatchState& match, const AbilityUse& use, Weapon weapon) {
  const SimSettings& sim = match.settings.sim;
  const ProjectileSettings& row = sim.weapons[weapon].projectile;
  // From the eye, or as near it as there is room.
  const Vec3 start = match.world()
                         .sweep(cube(row.body.size), match.box_of(use.state).centre(),
                                eye_of(use.state, sim), stops_shots)
                         .end;
  for (int pellet = 0; pellet < sim.weapons[weapon].pellets; ++pellet) {
    const Vec3 velocity = draw_direction(match, use, weapon) * row.speed + up * row.lift;
    Body& body = match.bodies.add(weapon, match.players[use.slot], {start, velocity}, match.tick);
    body.damage_factor = skill_factor(use.state, Stat::damage, sim);
    if (pellet > 0) continue;
    match.emit({.type = EventType::grenade_thrown,
                .actor = use.slot,
                .target = body.id,
                .position = start,
                .velocity = velocity,
                .weapon = weapon});
  }
}

void advance_projectiles(MatchState& match) {
  for (Body& body : match.bodies.all()) {
    if (body.weapon != Weapon::none) advance(match, body);
  }
}

}  // namespace tallyho::game
