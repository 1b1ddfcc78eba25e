#include "client-stub/library/aim.hpp"

#include "shared/sim/collision/polygon.hpp"
#include "shared/sim/movement/move_context.hpp"

namespace tallyho::client {
namespace {

/// More than the eye that is drawn trails the tick's, at any likely speed and frame rate.
constexpr float near_miss = 48;

bool can_be_hit(const Status& status, Team shooter, const ShotRules& rules) {
  if (status.kind == EntityKind::fox) return status.state != index_of(FoxState::held);
  return status.kind == EntityKind::player && status.health > 0 &&
         (status.team != shooter || rules.friendly_fire);
}

}  // namespace

Box hitbox_of(const Entity& entity, const SimSettings& settings) {
  const Duck duck = entity.pose.crouched ? Duck::ducked : Duck::standing;
  const Box hull =
      entity.status.kind == EntityKind::player ? hull_for(duck, settings.movement) : fox_hull;
  return hull.moved(entity.pose.position);
}

CrosshairHit trace_crosshair(const Sight& sight, float range, Slot shooter,
                             const BrushCache& solids, const SeenMovers& movers,
                             const EntityTracks& tracks, const SimSettings& settings,
                             const ShotRules& rules) {
  const Vec3 direction = sight.aim.direction();
  const Vec3 end =
      solids.view(movers.all()).ray(sight.eye, sight.eye + direction * range, stops_shots).end;
  solids.add_effort(sides_of_a_box * tracks.all().size());
  const Track* own = tracks.find(shooter);
  const Team team = own != nullptr ? own->status().team : Team::spectator;
  CrosshairHit hit{end, end};
  float nearest = 2;
  float narrowest_miss = near_miss;
  for (const Track& track : tracks.all()) {
    if (track.id() == shooter || !can_be_hit(track.status(), team, rules)) continue;
    const Box past = hitbox_of(track.at(sight.view_time), settings);
    const Box box = past.moved(movers.shift_of(past));
    const auto span = ray_span(sight.eye, end, box);
    if (span && span->enter < nearest) {
      nearest = span->enter;
      narrowest_miss = 0;
      hit = {lerp(sight.eye, end, span->enter),
             lerp(sight.eye, end, (span->enter + span->leave) / 2), track.id()};
    }
    const float along = dot(box.centre() - sight.eye, direction);
    if (span || along <= 0 || along > distance(sight.eye, end)) continue;
    const Vec3 beside = sight.eye + direction * along;
    if (const float gap = distance(beside, box.closest_point(beside)); gap < narrowest_miss) {
      narrowest_miss = gap;
      hit.aim_point = beside;
    }
  }
  return hit;
}

Aim converge(const Sight& sight, Vec3 aim_point, Vec3 tick_eye) {
  const Vec3 line = aim_point - tick_eye;
  // The eye may have passed a point that was very near, or have been teleported.
  if (tick_eye == sight.eye || dot(line, sight.aim.direction()) <= 0) return sight.aim;
  return {yaw_of(line), pitch_of(line)};
}

}  // namespace tallyho::client
