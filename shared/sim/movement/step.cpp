#include "shared/sim/movement/step.hpp"

#include "shared/sim/movement/abilities.hpp"
#include "shared/sim/movement/move_context.hpp"
#include "shared/sim/movement/slide_move.hpp"
#include "shared/sim/weapons/weapons.hpp"

namespace tallyho {
namespace {

constexpr Box whole_world = Box{}.grown(world_extent);

void run_timers(PlayerState& state, const SimSettings& settings) {
  count_down(state.duck_ticks);
  count_down(state.knockback_ticks);
  count_down(state.push_ticks);
  count_down(state.charge_spent_ticks);
  run_ability_timers(state, settings);
}

void spectate(PlayerState& state, const Input& input, const SimSettings& settings) {
  Vec3 wish = wish_of(input, state.pitch);
  if (input.holds(Button::jump)) wish += up;
  if (input.holds(Button::crouch)) wish -= up;
  state.velocity = wish / std::max(1.0F, length(wish)) * settings.movement.spectator_speed;
  limit_axes(state, settings);
  state.position =
      whole_world.closest_point(state.position + state.velocity * settings.tick_seconds());
  state.on_ground = false;
  state.ground_mover = no_mover;
  state.medium = Medium::air;
}

/// Where this tick's queries are likely to fall. A wrong guess costs only time.
Box likely_reach(const PlayerState& state, const SimSettings& settings) {
  constexpr float spare = 4;
  const float travel = length(state.velocity) * settings.tick_seconds() + spare;
  Box reach = hull_for(Duck::standing, settings.movement).moved(state.position).grown(travel);
  reach.min.z -= settings.movement.step_height;
  reach.max.z += settings.movement.step_height;
  return reach;
}

/// The normal of the ground that the player starts the tick on. A player on the ground has no
/// vertical speed, even on a slope, so this also notices one who was just placed there.
std::optional<Vec3> ground_at_start(const MoveContext& move) {
  if (move.state.velocity.z != 0 || is_running(move.state, Ability::vault)) return std::nullopt;
  const auto footing = find_footing(move, move.state.position, ground_reach);
  return footing ? std::optional(footing->normal) : std::nullopt;
}

/// Friction, acceleration and the move. Returns whether anything has held the player up.
bool travel(MoveContext& move, Vec3 ground) {
  PlayerState& state = move.state;
  if (is_running(state, Ability::vault)) {
    follow_vault(move);
    return state.on_ground;
  }
  if (state.medium != Medium::air) {
    state.medium == Medium::ladder ? climb(move) : swim(move);
    return true;
  }
  if (state.on_ground) apply_friction(move);
  accelerate(move);
  limit_axes(state, move.settings);
  if (!state.on_ground) return travel_in_air(move);
  travel_on_ground(move, ground);
  return state.on_ground;
}

void land(PlayerState& state, const SimSettings& settings) {
  state.air_ticks = 0;
  if (state.knockback_ticks == 0 && state.push_ticks == 0) state.launched = false;
  cut_short(state, Ability::fly, settings);
  refill_on_landing(state, settings);
}

MoverId mover_under(const MoveContext& move) {
  if (!move.state.on_ground || move.world.movers().empty()) return no_mover;
  const auto footing = find_footing(move, move.state.position, ground_reach);
  return footing ? footing->mover : no_mover;
}

void stay_aloft(PlayerState& state) {
  if (state.air_ticks < std::numeric_limits<std::uint16_t>::max()) ++state.air_ticks;
}

}  // namespace

StepResult step(const PlayerState& state, const Input& input, const SimSettings& settings,
                const World& world) {
  BrushCache brush_cache(world);
  return step(state, input, settings, brush_cache);
}

StepResult step(const PlayerState& state, const Input& input, const SimSettings& settings,
                BrushCache& brush_cache, const Movers* movers, Tick tick) {
  StepResult result{.state = state, .reached = state.position};
  PlayerState& next = result.state;
  next.yaw = input.yaw;
  next.pitch = std::clamp<Angle>(input.pitch, -quarter_turn, quarter_turn);
  next.held = input.buttons;
  run_timers(next, settings);
  if (next.life == Life::spectating) {
    spectate(next, input, settings);
    return result;
  }

  const bool alive = next.life == Life::alive;
  const Box reach = likely_reach(next, settings);
  brush_cache.cover(reach);
  brush_cache.movers().clear();
  MoveContext move{next, alive ? input : input.released(), settings, settings.movement,
                   brush_cache};
  if (movers != nullptr && !brush_cache.geometry().movers.empty()) {
    result.blocked = ride_movers(move, brush_cache, reach, *movers, tick);
    result.carried = next.position - state.position;
  }
  const Vec3 start = next.position;
  const std::optional<Vec3> ground = ground_at_start(move);
  next.on_ground = ground.has_value();

  // A vault keeps the hull that its arc was swept with.
  if (!is_running(next, Ability::vault)) update_duck(move);
  next.medium = find_medium(move);
  const auto freshly_pressed = static_cast<Buttons>(input.buttons & ~state.held);
  if (alive) handle_weapons(next, freshly_pressed, settings);
  result.fired = fire_abilities(move, freshly_pressed);
  const bool touched_ground = travel(move, ground.value_or(up));
  next.position = whole_world.closest_point(next.position);
  leave_solids(move, start);
  touched_ground ? land(next, settings) : stay_aloft(next);
  result.reached = next.position;
  if (alive) {
    touch_pads(move, state.position);
    result.teleported = touch_teleporters(move, state.position);
  }
  next.ground_mover = mover_under(move);
  limit_axes(next, settings);
  limit_speed(next, settings);
  return result;
}

StepResult step_among_movers(const PlayerState& state, const Input& input,
                             const SimSettings& settings, BrushCache& brush_cache, Movers& movers,
                             Tick tick) {
  const StepResult result = step(state, input, settings, brush_cache, &movers, tick);
  for (const ActuatorId id : result.blocked.all()) movers.block(id, tick);
  if (result.state.life == Life::alive && !movers.states().empty())
    movers.touch(hull_of(result.state, settings), state.position, result.reached, tick,
                 brush_cache);
  return result;
}

Box hull_of(const PlayerState& state, const SimSettings& settings) {
  return hull_for(state.duck, settings.movement);
}

Vec3 eye_of(const PlayerState& state, const SimSettings& settings) {
  const MovementSettings& movement = settings.movement;
  const float height = is_crouched(state.duck) ? movement.crouch_eye_height : movement.eye_height;
  return state.position + up * std::min(height, hull_of(state, settings).max.z);
}

float charge_of(const PlayerState& state, const SimSettings& settings) {
  const int full = settings.ticks(settings.charge.refill_ms);
  return static_cast<float>(std::max(0, full - state.charge_spent_ticks)) /
         static_cast<float>(full);
}

void knock_back(PlayerState& state, Vec3 velocity, const SimSettings& settings) {
  abort_vault(state, settings);
  state.velocity += velocity;
  limit_axes(state, settings);
  if (state.velocity.z > 0) state.on_ground = false;
  state.launched = true;
  state.knockback_ticks = timer_for(settings.movement.knockback_ms, settings);
}

void knock_down(PlayerState& state) {
  state.life = Life::down;
  state.vault = {};
  for (std::size_t index = 0; index < max_abilities; ++index) {
    AbilityTimers& timers = state.timers(static_cast<Ability>(index));
    timers.running_ticks = 0;
    timers.wait_ticks = 0;
  }
}

}  // namespace tallyho
