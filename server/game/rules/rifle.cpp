#include <algorithm>
#include <limits>

#include "server/game/rules/rules.hpp"

namespace tallyho::game {
namespace {

/// A shot on its way, with the targets as they were `ticks_ago`.
struct Shot {
  const Player& shooter;
  Vec3 eye;
  Vec3 direction;
  float ticks_ago = 0;
};

struct Impact {
  Vec3 point;
  EntityId target = no_entity;
  MoverId mover = no_mover;
};

/// The client names the moment, so it is trusted only within the bound.
int bounded_rewind(int rewind, const MatchSettings& settings) {
  const int bound =
      settings.combat.max_rewind_ms * settings.sim.tick_rate * rewind_steps_per_tick / 1000;
  return std::clamp(rewind, 0, bound);
}

bool is_target(const MatchState& match, const Shot& shot, const Player& player) {
  return &player != &shot.shooter && can_hurt(match, shot.shooter, player);
}

Impact first_impact(MatchState& match, const Shot& shot) {
  const Vec3 reach = shot.direction * match.settings.combat.rifle_range;
  const SeenMovers& seen = match.seen_movers;
  const Trace wall =
      WorldView(match.arena->world, seen.all()).ray(shot.eye, shot.eye + reach, stops_shots);
  const Vec3 end = wall.end;
  const auto players = match.player_boxes.along(shot.eye, end, shot.ticks_ago, seen);
  const auto victim = std::ranges::find_if(players, [&](const Hitboxes::Hit& hit) {
    return is_target(match, shot, match.players[hit.target]);
  });
  const auto foxes = match.fox_boxes.along(shot.eye, end, shot.ticks_ago, seen);
  if (victim != players.end() && (foxes.empty() || victim->fraction <= foxes.front().fraction))
    return {lerp(shot.eye, end, victim->fraction), static_cast<EntityId>(victim->target)};
  if (foxes.empty()) return {end, no_entity, wall.mover};
  return {lerp(shot.eye, end, foxes.front().fraction), match.animals.fox(foxes.front().target).id};
}

/// The point of the line of fire that is nearest to the box.
Vec3 closest_approach(const Shot& shot, float range, const Box& box) {
  const Vec3 end = shot.eye + shot.direction * range;
  if (const auto span = ray_span(shot.eye, end, box))
    return box.closest_point(lerp(shot.eye, end, span->enter));
  // Going back and forth between two convex shapes closes in on their gap.
  constexpr int rounds = 8;
  Vec3 point = box.centre();
  for (int round = 0; round < rounds; ++round) {
    const float along = dot(box.closest_point(point) - shot.eye, shot.direction);
    point = shot.eye + shot.direction * std::clamp(along, 0.0F, range);
  }
  return point;
}

std::optional<ShotReport::Target> nearest_target(const MatchState& match, const Shot& shot,
                                                 EntityId hit) {
  std::optional<ShotReport::Target> nearest;
  std::pair least(std::numeric_limits<float>::infinity(), 0.0F);
  const auto consider = [&](EntityId id, const Hitboxes& boxes, int number) {
    if (!boxes.has(number) || (hit != no_entity && id != hit)) return;
    const Box box = boxes.as_seen(number, shot.ticks_ago, match.seen_movers);
    const Vec3 point = closest_approach(shot, match.settings.combat.rifle_range, box);
    const float gap = id == hit ? 0 : distance(point, box.closest_point(point));
    const float range = std::max(1.0F, distance(shot.eye, point));
    if (std::pair(gap / range, range) >= least) return;
    least = {gap / range, range};
    nearest = {id, box, gap, id == hit};
  };
  for (const Player& player : match.players.all()) {
    if (is_target(match, shot, player)) consider(player.slot(), match.player_boxes, player.slot());
  }
  for (int i = 0; i < match.animals.fox_count(); ++i)
    consider(match.animals.fox(i).id, match.fox_boxes, i);
  return nearest;
}

}  // namespace

void fire_rifle(MatchState& match, const AbilityUse& use) {
  Player& shooter = match.players[use.slot];
  const int rewind = bounded_rewind(use.rewind, match.settings);
  const Shot shot{shooter, eye_of(use.state, match.settings.sim), use.aim.direction(),
                  static_cast<float>(rewind) / rewind_steps_per_tick};
  const auto now = static_cast<double>(match.level_tick());
  match.seen_movers.update(match.arena->world, match.movers, use.state.position, now - use.age,
                           now - shot.ticks_ago);
  const auto [point, target, mover] = first_impact(match, shot);
  if (match.reports_shots) {
    match.shots.push_back(
        {use.slot, shot.eye, use.aim, rewind, point, nearest_target(match, shot, target)});
  }
  match.emit({.type = EventType::shot,
              .actor = use.slot,
              .target = target,
              .position = point,
              .weapon = Weapon::rifle});
  if (target < max_slots) {
    hurt(match, match.players[target], match.settings.combat.rifle_damage, &shooter, Weapon::rifle);
  } else if (target != no_entity) {
    match.animals.shoot(target);
  } else if (mover != no_mover) {
    shoot_mover(match, mover);
  }
}

}  // namespace tallyho::game
