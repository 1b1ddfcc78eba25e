#include <cmath>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// Whether a blast has a clear line to any part of the victim. It fills a space, and so also
/// reaches over a kerb that the grenade lies against.
bool is_exposed(const MatchState& match, Vec3 centre, const Box& box, Vec3 eye) {
  const WorldView world = match.world();
  const auto sees_middle = [&](Vec3 from) {
    return world.in_sight(from, box.centre(), stops_shots) ||
           world.in_sight(from, eye, stops_shots);
  };
  if (sees_middle(centre)) return true;
  if (match.settings.sim.version < 2) return false;
  const Vec3 raised =
      world.ray(centre, centre + up * match.settings.sim.movement.step_height, stops_shots).end;
  if (sees_middle(raised)) return true;
  // A little inside the hull, whose faces may touch a wall.
  const auto [min, max] = box.grown(-0.5F);
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 part{(corner & 1) != 0 ? max.x : min.x, (corner & 2) != 0 ? max.y : min.y,
                    (corner & 4) != 0 ? max.z : min.z};
    if (world.in_sight(centre, part, stops_shots) || world.in_sight(raised, part, stops_shots))
      return true;
  }
  return false;
}

void suffer_blast(MatchState& match, Vec3 centre, Player& victim, Player& thrower) {
  const CombatSettings& combat = match.settings.combat;
  const Box box = match.box_of(victim.state);
  const float strength = 1 - distance(centre, box.closest_point(centre)) / combat.blast_radius;
  if (strength <= 0) return;
  const Vec3 eye = eye_of(victim.state, match.settings.sim);
  if (!is_exposed(match, centre, box, eye)) return;

  // Towards the eye, so that a grenade on the ground lifts a player off it.
  const Vec3 push = normalized(eye - centre) * (combat.blast_knockback * strength);
  knock_back(victim.state, push, match.settings.sim);
  victim.count(Intervention::knockback);
  const float damage = std::ceil(static_cast<float>(combat.blast_damage) * strength);
  hurt(match, victim, static_cast<int>(damage), &thrower, Weapon::grenade);
}

void explode(MatchState& match, const Body& grenade, Player& thrower) {
  const Vec3 centre = grenade.motion.position;
  match.emit({.type = EventType::grenade_exploded,
              .actor = thrower.slot(),
              .target = grenade.id,
              .position = centre});
  const Box reach = Box{centre, centre}.grown(match.settings.combat.blast_radius);
  for (const int slot : match.player_boxes.touching(reach)) {
    Player& victim = match.players[slot];
    if (can_hurt(match, thrower, victim)) suffer_blast(match, centre, victim, thrower);
  }
  for (const PlacedMover& mover : match.placed_movers) {
    const Vec3 nearest = mover.bounds.closest_point(centre);
    if (distance(centre, nearest) < match.settings.combat.blast_radius &&
        match.world().without(mover.id).in_sight(centre, nearest, stops_shots)) {
      shoot_mover(match, mover.id);
    }
  }
}

}  // namespace

void throw_grenade(MatchState& match, const AbilityUse& use) {
  const CombatSettings& combat = match.settings.combat;
  // From the eye, or as near it as there is room.
  const Vec3 start = match.world()
                         .sweep(cube(combat.grenade.size), match.box_of(use.state).centre(),
                                eye_of(use.state, match.settings.sim), stops_shots)
                         .end;
  const Vec3 velocity = use.aim.direction() * combat.grenade_speed + up * combat.grenade_lift;
  const Body& grenade =
      match.bodies.add(EntityKind::grenade, match.players[use.slot], {start, velocity}, match.tick);
  match.emit({.type = EventType::grenade_thrown,
              .actor = use.slot,
              .target = grenade.id,
              .position = start,
              .velocity = velocity});
}

void explode_grenades(MatchState& match) {
  const int fuse_ticks = match.settings.sim.ticks(match.settings.combat.grenade_fuse_ms);
  for (Body& body : match.bodies.all()) {
    if (body.kind != EntityKind::grenade || match.tick - body.thrown_at < fuse_ticks) continue;
    body.spent = true;
    // It is a dud once its thrower has left the team, or it could be turned on old teammates.
    Player* thrower = match.players.find(body.thrower);
    if (thrower != nullptr && thrower->team() == body.team && match.phase == Phase::play) {
      explode(match, body, *thrower);
    }
  }
}

}  // namespace tallyho::game
