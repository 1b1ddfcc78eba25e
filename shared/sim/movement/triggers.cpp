#include <vector>

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/move_context.hpp"

namespace tallyho {
namespace {

template <typename Trigger>
const Trigger* first_touched(const std::vector<Trigger>& triggers, const Mover& mover) {
  const Box body = mover.hull().moved(mover.state.position);
  for (const Trigger& trigger : triggers) {
    if (overlaps(trigger.volume, body)) return &trigger;
  }
  return nullptr;
}

}  // namespace

void touch_pads(Mover& mover) {
  const Pad* pad = first_touched(mover.world.geometry().pads, mover);
  if (pad == nullptr) return;
  PlayerState& state = mover.state;
  abort_vault(state, mover.settings);
  state.velocity = pad->velocity;
  state.on_ground = false;
  state.launched = true;
  state.push_ticks = timer_for(std::max(mover.movement.push_ms, pad->flight_ms), mover.settings);
}

bool touch_teleporters(Mover& mover) {
  const Teleporter* teleporter = first_touched(mover.world.geometry().teleporters, mover);
  if (teleporter == nullptr) return false;
  PlayerState& state = mover.state;
  abort_vault(state, mover.settings);
  state.position = teleporter->destination;
  state.yaw = teleporter->yaw;
  state.velocity = direction_of(teleporter->yaw) * mover.movement.teleport_speed;
  state.on_ground = false;
  return true;
}

}  // namespace tallyho
