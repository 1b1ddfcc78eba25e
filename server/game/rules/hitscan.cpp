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
  float range = 0;
  float ticks_ago = 0;
};

/// The pellets of one shot that have hit the same thing.
struct Cluster {
  Impact impact;
  int pellets = 0;
  float strength = 0;  ///< of all of them together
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

float strength_at(float range, const WeaponSettings& weapon) {
  if (range <= weapon.falloff_start) return 1;
  if (range >= weapon.falloff_end) return weapon.falloff_factor;
  const float share = (range - weapon.falloff_start) / (weapon.falloff_end - weapon.falloff_start);
  return 1 + (weapon.falloff_factor - 1) * share;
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
    const Vec3 point = closest_approach(shot, shot.range, box);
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

void fire_rays(MatchState& match, const AbilityUse& use, Weapon weapon) {
  const SimSettings& sim = match.settings.sim;
  const WeaponSettings& row = sim.weapons[weapon];
  Player& shooter = match.players[use.slot];
  const int rewind = bounded_rewind(use.rewind, match.settings);
  const Shot shot{shooter, eye_of(use.state, sim), use.aim.direction(), row.range,
                  static_cast<float>(rewind) / rewind_steps_per_tick};
  const auto now = static_cast<double>(match.level_tick());
  match.seen_movers.update(match.arena->world, match.movers, use.state.position, now - use.age,
                           now - shot.ticks_ago);
  const WorldView level(match.arena->world, match.seen_movers.all());

  // Every pellet is judged before any takes effect, so each victim is hurt once.
  std::array<Cluster, max_pellets> room;
  std::span<Cluster> clusters;
  for (int pellet = 0; pellet < row.pellets; ++pellet) {
    const Vec3 end = shot.eye + draw_direction(match, use, weapon) * row.range;
    const Impact impact =
        first_impact(match, shooter, level, shot.eye, end, shot.ticks_ago, match.seen_movers);
    const auto is_same = [&](const Cluster& other) {
      return other.impact.target == impact.target && other.impact.mover == impact.mover;
    };
    const auto index =
        static_cast<std::size_t>(std::ranges::find_if(clusters, is_same) - clusters.begin());
    if (index == clusters.size())
      (clusters = std::span(room).first(index + 1)).back().impact = impact;
    ++clusters[index].pellets;
    clusters[index].strength += strength_at(distance(shot.eye, impact.point), row);
  }

  const auto target_of = [](const Cluster& cluster) { return cluster.impact.target; };
  const Impact shown = std::ranges::min(clusters, {}, target_of).impact;
  if (match.reports_shots) {
    match.shots.push_back({use.slot, shot.eye, use.aim, rewind, shown.point,
                           nearest_target(match, shot, shown.target)});
  }
  match.emit({.type = EventType::shot,
              .actor = use.slot,
              .target = shown.target,
              .position = shown.point,
              .weapon = weapon});
  const Attack attack{shooter, weapon, skill_factor(use.state, Stat::damage, sim)};
  for (const auto& [impact, pellets, strength] : clusters) {
    strike(match, attack, impact, shot.direction, pellets, strength / static_cast<float>(pellets));
    if (impact.is_hit && row.has_blast()) blast(match, attack, impact.point, no_entity);
  }
}

}  // namespace tallyho::game
