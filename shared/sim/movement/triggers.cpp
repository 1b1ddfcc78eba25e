#include <vector>

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/move_context.hpp"

namespace tallyho {
namespace {

template <typename Trigger>
const Trigger* first_touched(const std::vector<Trigger>& triggers, const MoveContext& move,
                             Vec3 from) {
  const Vec3 to = move.state.position;
  if (!move.has_version_2()) from = to;
  const Box hull = move.hull();
  const Box way = hull.moved(from).merged(hull.moved(to));
  move.world.add_effort(triggers.size());
  for (const Trigger& trigger : triggers) {
    if (trigger.volume.bounds.overlaps(way) && move.world.reaches(trigger.volume, hull, from, to))
      return &trigger;
  }
  return nullptr;
}

}  // namespace

void touch_pads(MoveContext& move, Vec3 from) {
  const Pad* pad = first_touched(move.world.geometry().pads, move, from);
  if (pad == nullptr) return;
  PlayerState& state = move.state;
  abort_vault(state, move.settings);
  state.velocity = pad->velocity;
  state.on_ground = false;
  state.launched = true;
  state.push_ticks = timer_for(std::max(move.movement.push_ms, pad->flight_ms), move.settings);
}

bool touch_teleporters(MoveContext& move, Vec3 from) {
  const Teleporter* teleporter = first_touched(move.world.geometry().teleporters, move, from);
  PlayerState& state = move.state;
  if (teleporter == nullptr) state.in_teleporter_exit = false;
  if (teleporter == nullptr || state.in_teleporter_exit) return false;
  state.in_teleporter_exit = teleporter->loops && move.has_version_2();
  abort_vault(state, move.settings);
  state.position = teleporter->destination;
  state.yaw = teleporter->yaw;
  state.velocity = direction_of(teleporter->yaw) * move.movement.teleport_speed;
  state.on_ground = false;
  return true;
}

}  // namespace tallyho
