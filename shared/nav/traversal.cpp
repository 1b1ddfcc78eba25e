#include "shared/nav/traversal.hpp"

#include "shared/sim/movement/step.hpp"

namespace tallyho::nav {
namespace {

constexpr float arrival_distance = 24;
/// A move of this much in one tick was a teleport.
constexpr float teleport_distance = 64;
/// A mover is at a stop while it is this near to it.
constexpr float stop_distance = 20;
/// How far before an obstacle a jump begins.
constexpr float run_up = 56;
constexpr int waypoint_interval_ticks = 4;

bool has_aid(LinkKind kind) {
  return kind == LinkKind::pad || kind == LinkKind::teleporter || kind == LinkKind::ride;
}

/// A jump in the air beside a wall kicks away from it.
bool would_wall_jump(const Agent& agent) {
  if (!agent.settings.class_of(agent.state).abilities.contains(Ability::wall_jump)) return false;
  const float reach = 2 * agent.settings.movement.wall_jump_reach;
  const Box hull = hull_of(agent.state, agent.settings);
  const Vec3 arms{reach, reach, 0};
  return agent.world.is_solid({hull.min - arms, hull.max + arms}, agent.state.position);
}

}  // namespace

bool Traversal::is_past_aid() const { return !has_aid(link_.kind) || stage_ == Stage::leaving; }

bool Traversal::has_arrived(const PlayerState& state) const {
  const Vec3 way = link_.end.position - state.position;
  return is_past_aid() && (state.on_ground || is_liquid(state.medium)) &&
         length(horizontal(way)) < arrival_distance &&
         std::abs(way.z) < (state.on_ground ? 16 : 2 * arrival_distance) &&
         (state.on_ground || way.z <= 0);
}

bool Traversal::falls_short(const Agent& agent) const {
  const PlayerState& self = agent.state;
  // One pad may throw a player down on to the next.
  const float floor = link_.kind == LinkKind::pad
                          ? std::min(link_.start.position.z, link_.end.position.z)
                          : link_.end.position.z;
  // A swimmer who drops back into the water has lost nothing.
  return link_.kind != LinkKind::swim && is_past_aid() && !self.on_ground &&
         self.medium == Medium::air && !agent.is_flying() &&
         self.velocity.z < -agent.settings.movement.jump_velocity / 4 &&
         self.position.z < floor - arrival_distance;
}

Steering Traversal::steer(const Agent& agent) {
  const Steering steering = [&] {
    switch (link_.kind) {
      case LinkKind::walk:
      case LinkKind::jump: return make_for(link_.end.position, link_.kind == LinkKind::jump, agent);
      case LinkKind::swim: return swim(agent);
      case LinkKind::flight: return fly(agent);
      case LinkKind::ladder: return climb(agent);
      case LinkKind::pad:
      case LinkKind::teleporter: return use_trigger(agent);
      case LinkKind::ride: return ride(agent);
    }
    return Steering{};
  }();
  ++ticks_;
  last_position_ = agent.state.position;
  return steering;
}

Steering Traversal::make_for(Vec3 point, bool may_jump, const Agent& agent) const {
  const PlayerState& self = agent.state;
  const Vec3 way = point - self.position;
  if (is_liquid(self.medium)) return swim_at(point, agent);
  if (self.medium == Medium::ladder && way.z < 0) return {.buttons = bit_of(Button::crouch)};
  if (self.on_ground) {
    // Aiming beyond a point that is far below takes the whole hull over the ledge.
    const Vec3 beyond = normalized(horizontal(point - link_.start.position)) * arrival_distance;
    Steering steering = run_at(way.z < -arrival_distance ? point + beyond : point, agent);
    if (may_jump && is_obstructed(horizontal(way), run_up, agent))
      steering.buttons = agent.tap(Ability::jump);
    return steering;
  }
  Steering steering = land_at(point, agent);
  // A gap is jumped from the air, where each jump adds to the distance.
  const bool is_low = self.velocity.z <= 0 && way.z > -8;
  if (may_jump && is_low && (way.z > 0 || length(horizontal(way)) > 2 * arrival_distance) &&
      !would_wall_jump(agent))
    steering.buttons = agent.tap(Ability::jump);
  return steering;
}

Vec3 Traversal::next_waypoint(const Agent& agent) {
  if (ticks_ % waypoint_interval_ticks != 0) return waypoint_;
  const Vec3 end = link_.end.position;
  const Vec3 from = agent.state.position;
  const Box hull = hull_of(agent.state, agent.settings);
  const auto is_in_view = [&](Vec3 point) { return !agent.world.sweep(hull, from, point).hit(); };
  const Vec3 over{end.x, end.y, link_.via.z};
  const Vec3 above_end{end.x, end.y, std::min(end.z + 12, over.z)};
  if (length(horizontal(end - from)) < arrival_distance && from.z > end.z - 4) {
    // Only touching the ground ends a flight.
    waypoint_ = end - up * 32;
  } else if (is_in_view(above_end)) {
    waypoint_ = above_end;
  } else if (is_in_view(over)) {
    waypoint_ = over;
  } else if (const Vec3 risen{from.x, from.y, over.z};
             is_in_view(risen) && !agent.world.sweep(hull, risen, over).hit()) {
    waypoint_ = risen;
  } else {
    waypoint_ = distance(from, link_.via) < arrival_distance / 2 ? over : link_.via;
  }
  return waypoint_;
}

Steering Traversal::swim(const Agent& agent) {
  const PlayerState& self = agent.state;
  if (!is_liquid(self.medium)) return make_for(link_.end.position, false, agent);
  const bool is_at_surface =
      agent.world.world().liquid_at(eye_of(self, agent.settings)) == Medium::air;
  // Pressing against a bank is what takes a swimmer out.
  const bool leaves = is_at_surface && link_.end.position.z > self.position.z;
  if (!leaves) return swim_at(next_waypoint(agent), agent);
  return {normalized(horizontal(link_.end.position - self.position)), bit_of(Button::jump)};
}

Steering Traversal::fly(const Agent& agent) {
  const PlayerState& self = agent.state;
  const Vec3 way = link_.end.position - self.position;
  if (self.on_ground && ticks_ > 0 && length(way) < 3 * arrival_distance && std::abs(way.z) < 16)
    return run_at(link_.end.position, agent);
  if (!is_liquid(self.medium)) return fly_at(next_waypoint(agent), agent);
  const Vec3 waypoint = next_waypoint(agent);
  Steering steering = swim_at(waypoint, agent);
  // At the surface, only a fresh press jumps clear of it.
  if (waypoint.z > self.position.z &&
      agent.world.world().liquid_at(eye_of(self, agent.settings)) == Medium::air) {
    steering.buttons = agent.tap(Ability::jump);
  }
  return steering;
}

Steering Traversal::climb(const Agent& agent) const {
  const PlayerState& self = agent.state;
  const Vec3 facing = normalized(horizontal(link_.via - link_.start.position));
  if (self.position.z >= link_.end.position.z - 1) return make_for(link_.end.position, true, agent);
  // Looking down would turn the climb into a descent.
  return {normalized(horizontal(link_.via + facing * 32 - self.position)), 0, facing};
}

Steering Traversal::use_trigger(const Agent& agent) {
  const PlayerState& self = agent.state;
  const bool is_thrown = link_.kind == LinkKind::pad && self.push_ticks > 0 && !self.on_ground;
  if (is_thrown || (ticks_ > 0 && distance(self.position, last_position_) > teleport_distance))
    stage_ = Stage::leaving;
  if (stage_ == Stage::leaving) {
    // Steering on the way up would spoil the throw.
    if (!self.on_ground && self.velocity.z > 0 && self.medium == Medium::air) return {};
    return make_for(link_.end.position, false, agent);
  }
  if (is_liquid(self.medium)) return swim_at(link_.via, agent);
  Steering steering = run_at(link_.via, agent);
  const Vec3 way = link_.via - self.position;
  const bool is_overhead = length(horizontal(way)) < arrival_distance && way.z > 0;
  const bool is_halted =
      ticks_ > 8 && length(self.velocity) < agent.settings.movement.stop_speed / 2;
  if (self.on_ground && (is_overhead || is_halted)) steering.buttons = agent.tap(Ability::jump);
  return steering;
}

Steering Traversal::ride(const Agent& agent) {
  const PlayerState& self = agent.state;
  const auto& [mover, board_offset, leave_offset] = link_.ride;
  const Vec3 offset = agent.world.movers()[mover].offset;
  if (stage_ == Stage::approach && distance(offset, board_offset) < stop_distance)
    stage_ = Stage::boarding;
  if (stage_ == Stage::boarding && self.ground_mover == mover) stage_ = Stage::carried;
  if (stage_ == Stage::carried && distance(offset, leave_offset) < stop_distance)
    stage_ = Stage::leaving;

  if (stage_ == Stage::leaving) return make_for(link_.end.position, true, agent);
  if (stage_ == Stage::boarding) return make_for(link_.via + offset, true, agent);
  const Vec3 spot = stage_ == Stage::approach ? link_.start.position : link_.via + offset;
  // Its speed would carry it on by about this much.
  const Vec3 way = horizontal(spot - self.position - self.velocity / 8);
  return length(way) < 8 ? Steering{} : Steering{normalized(way)};
}

}  // namespace tallyho::nav
