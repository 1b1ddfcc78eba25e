#include <vector>

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/move_context.hpp"

namespace tallyho {
namespace {

template <typename Trigger>
const Trigger* first_touched(const std::vector<Trigger>& triggers, const MoveContext& move) {
  const Box body = move.hull().moved(move.state.position);
  for (const Trigger& trigger : triggers) {
    if (move.world.overlaps(trigger.volume, body)) return &trigger;
  }
  return nullptr;
}

}  // namespace

void touch_pads(MoveContext& move) {
  const Pad* pad = first_touched(move.world.geometry().pads, move);
  if (pad == nullptr) return;
  PlayerState& state = move.state;
  abort_vault(state, move.settings);
  state.velocity = pad->velocity;
  state.on_ground = false;
  state.launched = true;
  state.push_ticks = timer_for(std::max(move.movement.push_ms, pad->flight_ms), move.settings);
}

bool touch_teleporters(MoveContext& move) {
  const Teleporter* teleporter = first_touched(move.world.geometry().teleporters, move);
  if (teleporter == nullptr) return false;
  PlayerState& state = move.state;
  abort_vault(state, move.settings);
  state.position = teleporter->destination;
  state.yaw = teleporter->yaw;
  state.velocity = direction_of(teleporter->yaw) * move.movement.teleport_speed;
  state.on_ground = false;
  return true;
}

}  // namespace tallyho
