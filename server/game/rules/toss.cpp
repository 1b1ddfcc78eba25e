#include "server/game/rules/toss.hpp"

#include <algorithm>

namespace tallyho::game {
namespace {

/// How far towards `spot` there is room for a pack, if anywhere in the thrower's sight.
std::optional<Vec3> room_towards(const MatchState& match, const PlayerState& thrower, Vec3 spot) {
  const TossSettings& toss = match.settings.medic.toss;
  const Box box = cube(toss.box_size).moved(up * (toss.box_size / 2));
  const Vec3 base = thrower.position + up * toss.box_base;
  Trace trace = match.world().sweep(box, base, spot);
  if (trace.started_solid) {
    trace = match.world().sweep(box, base - direction_of(thrower.yaw) * toss.retry_distance, spot);
  }
  if (trace.started_solid) return std::nullopt;
  if (!match.world().in_sight(eye_of(thrower, match.settings.sim), trace.end)) return std::nullopt;

  // The box stood on the spot but the pack is centred there, so its lower half may need lifting.
  const Box pack = cube(match.settings.medic.pack.size);
  const Trace lowered = match.world().sweep(pack, trace.end + up * box.centre().z, trace.end);
  return lowered.started_solid ? std::nullopt : std::optional(lowered.end);
}

}  // namespace

void toss_pack(MatchState& match, const Action& action) {
  const TossSettings& toss = match.settings.medic.toss;
  const PlayerState& thrower = action.state;
  const Angle max_pitch = from_degrees(toss.max_pitch);
  const Vec3 aim =
      direction_of(thrower.yaw, std::clamp(thrower.pitch, wrap_angle(-max_pitch), max_pitch));
  const Vec3 velocity = aim * toss.speed + up * match.random.between(toss.min_lift, toss.max_lift);
  const Vec3 spot = eye_of(thrower, match.settings.sim) + aim * toss.distance;
  const Vec3 start = room_towards(match, thrower, spot).value_or(match.box_of(thrower).centre());

  const Body& pack =
      match.bodies.add(EntityKind::pack, match.players[action.slot], {start, velocity}, match.tick);
  match.emit({.type = EventType::pack_thrown,
              .actor = action.slot,
              .target = pack.id,
              .position = start,
              .velocity = velocity});
}

}  // namespace tallyho::game
