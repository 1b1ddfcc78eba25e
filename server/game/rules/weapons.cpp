#include <algorithm>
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

void push(const MatchState& match, Player& victim, Vec3 velocity) {
  knock_back(victim.state, velocity, match.settings.sim);
  victim.count(Intervention::knockback);
}

void suffer_blast(MatchState& match, const Attack& attack, Vec3 centre, Player& victim) {
  const WeaponSettings& row = match.settings.sim.weapons[attack.weapon];
  const Box box = match.box_of(victim.state);
  const float strength = 1 - distance(centre, box.closest_point(centre)) / row.splash_radius;
  if (strength <= 0) return;
  const Vec3 eye = eye_of(victim.state, match.settings.sim);
  if (!is_exposed(match, centre, box, eye)) return;

  // Towards the eye, so that a grenade on the ground lifts a player off it.
  if (row.knockback > 0 || attack.weapon == Weapon::grenade)
    push(match, victim, normalized(eye - centre) * (row.knockback * strength));
  const float damage = static_cast<float>(row.splash_damage) * attack.damage_factor * strength;
  hurt(match, victim, static_cast<int>(std::ceil(damage)), &attack.attacker, attack.weapon);
}

}  // namespace

void fire_weapon(MatchState& match, const AbilityUse& use, Weapon weapon) {
  if (match.settings.sim.weapons[weapon].kind == WeaponKind::hitscan)
    return fire_rays(match, use, weapon);
  launch_projectiles(match, use, weapon);
}

Vec3 draw_direction(MatchState& match, const AbilityUse& use, Weapon weapon) {
  const SimSettings& sim = match.settings.sim;
  const Vec3 ahead = use.aim.direction();
  if (sim.weapons[weapon].spread == 0) return ahead;
  const float spread =
      std::min(sim.weapons[weapon].spread * skill_factor(use.state, Stat::spread, sim), 90.0F);
  // The root spreads pellets evenly over the cone's end, and not thickest in its middle.
  const Angle stray = from_degrees(spread * std::sqrt(match.random.between(0, 1)));
  const Angle roll = wrap_angle(match.random.below(65536));
  const Vec3 right = cross(direction_of(use.aim.yaw), up);
  const Vec3 aside = right * cosine(roll) + cross(right, ahead) * sine(roll);
  return ahead * cosine(stray) + aside * sine(stray);
}

Impact first_impact(MatchState& match, const Player& shooter, const WorldView& level, Vec3 from,
                    Vec3 to, float ticks_ago, const SeenMovers& seen) {
  const Trace wall = level.ray(from, to, stops_shots);
  const Vec3 end = wall.end;
  const auto players = match.player_boxes.along(from, end, ticks_ago, seen);
  const auto victim = std::ranges::find_if(players, [&](const Hitboxes::Hit& hit) {
    return hit.target != shooter.slot() && can_hurt(match, shooter, match.players[hit.target]);
  });
  const auto foxes = match.fox_boxes.along(from, end, ticks_ago, seen);
  if (victim != players.end() && (foxes.empty() || victim->fraction <= foxes.front().fraction))
    return {lerp(from, end, victim->fraction), static_cast<EntityId>(victim->target), no_mover,
            true};
  if (foxes.empty()) return {end, no_entity, wall.mover, wall.hit()};
  return {lerp(from, end, foxes.front().fraction), match.animals.fox(foxes.front().target).id,
          no_mover, true};
}

void strike(MatchState& match, const Attack& attack, const Impact& impact, Vec3 direction,
            int pellets, float strength) {
  if (impact.mover != no_mover) shoot_mover(match, impact.mover);
  if (impact.target == no_entity) return;
  if (impact.target >= max_slots) return match.animals.shoot(impact.target);
  Player& victim = match.players[impact.target];
  if (!victim.is_alive()) return;
  const WeaponSettings& row = match.settings.sim.weapons[attack.weapon];
  const float worth = static_cast<float>(pellets) * strength;
  if (row.knockback > 0 && !row.has_blast())
    push(match, victim, direction * (row.knockback * worth / static_cast<float>(row.pellets)));
  const float damage = static_cast<float>(row.damage) * worth * attack.damage_factor;
  hurt(match, victim, static_cast<int>(std::lround(damage)), &attack.attacker, attack.weapon);
}

void blast(MatchState& match, const Attack& attack, Vec3 centre, EntityId projectile) {
  const float radius = match.settings.sim.weapons[attack.weapon].splash_radius;
  match.emit({.type = EventType::grenade_exploded,
              .actor = attack.attacker.slot(),
              .target = projectile,
              .position = centre,
              .weapon = attack.weapon});
  // A copy, as a mode that hears of the damage may make queries of its own.
  std::array<Slot, max_slots> slots{};
  const std::span<const int> near = match.player_boxes.touching(Box{centre, centre}.grown(radius));
  std::ranges::copy(near, slots.begin());
  for (const Slot slot : std::span(slots).first(near.size())) {
    Player& victim = match.players[slot];
    if (can_hurt(match, attack.attacker, victim)) suffer_blast(match, attack, centre, victim);
  }
  for (const PlacedMover& mover : match.placed_movers) {
    const Vec3 nearest = mover.bounds.closest_point(centre);
    if (distance(centre, nearest) < radius &&
        match.world().without(mover.id).in_sight(centre, nearest, stops_shots)) {
      shoot_mover(match, mover.id);
    }
  }
}

}  // namespace tallyho::game
