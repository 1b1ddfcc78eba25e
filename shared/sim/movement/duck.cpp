#include "shared/sim/movement/move_context.hpp"

namespace tallyho {
namespace {

bool may_stand(const MoveContext& move) {
  return !move.input.holds(Button::crouch) &&
         !move.world.is_solid(hull_for(Duck::standing, move.movement), move.state.position);
}

Duck next_duck(const MoveContext& move) {
  using enum Duck;
  const PlayerState& state = move.state;
  const bool touched_ground = state.air_ticks == 0;
  switch (state.duck) {
    case standing: return move.input.holds(Button::crouch) ? ducking : standing;
    case ducking:
      if (state.duck_ticks > 0) return ducking;
      return state.on_ground ? ducked : duck_jump;
    case ducked:
      if (may_stand(move)) return standing;
      if (touched_ground) return ducked;
      return state.air_ticks < move.settings.ticks(move.movement.duck_air_ms) ? ducked : duck_jump;
    case duck_jump:
      if (may_stand(move)) return duck_jump_finish;
      return touched_ground ? duck_jump_land : duck_jump;
    case duck_jump_land: return ducked;
    case duck_jump_finish: return standing;
  }
  return standing;
}

}  // namespace

void update_duck(MoveContext& move) {
  const Duck next = next_duck(move);
  if (move.state.duck == Duck::standing && next == Duck::ducking) {
    move.state.duck_ticks = timer_for(move.movement.duck_ms, move.settings);
  }
  move.state.duck = next;
}

}  // namespace tallyho
