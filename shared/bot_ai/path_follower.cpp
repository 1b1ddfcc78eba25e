#include "shared/bot_ai/path_follower.hpp"

#include "shared/bot_ai/recovery.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::bot_ai {
namespace {

using nav::Agent;
using nav::LinkKind;
using nav::NavPoint;
using nav::Steering;

constexpr int plan_ms = 150;
constexpr int search_ms = 400;
/// Doors may have moved since.
constexpr int route_life_ms = 2000;
constexpr int progress_check_ms = 800;
constexpr int blunder_ms = 400;
constexpr int grudge_ms = 15000;
constexpr int detour_ms = 15000;
/// A link may take this much longer than in its trial, and a ride more for the wait.
constexpr int link_spare_ms = 1500;
constexpr int ride_spare_ms = 4000;

constexpr std::size_t max_avoided = 12;

constexpr float arrival_distance = 24;
constexpr float corner_distance = 12;
constexpr float least_progress = 48;
constexpr float halted_speed = 20;
/// A goal that has moved this far may be better reached by other links.
constexpr float goal_drift = 192;
constexpr float leap_distance = 128;
constexpr float longest_leap_seconds = 6;
constexpr float switch_range = 600;

/// A goal may be in the air, or against a wall.
std::optional<NavPoint> place_of_goal(Vec3 goal, const nav::Router& router) {
  if (const auto place = place_under(goal, router.graph().world(), router.query())) return place;
  return router.query().locate(goal, leap_distance, leap_distance);
}

bool is_aloft(const PlayerState& state) { return !state.on_ground && state.medium == Medium::air; }

/// A flight that no link steers would never end well. A fall is judged once it has begun.
bool needs_rescue(const Agent& agent, const nav::NavQuery& query) {
  return agent.is_flying() || (agent.state.velocity.z <= 0 && !will_land_safely(agent, query));
}

bool is_mover_between(Vec3 soles, Vec3 other_soles, const Agent& agent) {
  constexpr Vec3 waist{0, 0, 28};
  return agent.world.sweep_movers({}, {}, soles + waist, other_soles + waist, stops_movement).hit();
}

/// Of a few at random, the one with the most room.
Vec3 open_direction(const Agent& agent, Random& random) {
  std::array<Vec3, 4> directions;
  for (Vec3& direction : directions) direction = direction_of(wrap_angle(random.below(65536)));
  const Vec3 from = agent.state.position + up;
  return std::ranges::max(directions, {}, [&](Vec3 direction) {
    return agent.world
        .sweep(hull_of(agent.state, agent.settings), from, from + direction * leap_distance)
        .fraction;
  });
}

Steering head_for(Vec3 point, const Agent& agent) {
  if (is_liquid(agent.state.medium)) return nav::swim_at(point + up * 16, agent);
  if (agent.state.medium == Medium::ladder && point.z < agent.state.position.z)
    return {.buttons = bit_of(Button::crouch)};
  Steering steering = nav::run_at(point, agent);
  // The navmesh is only sampled, and may lead over a step that is a little too high.
  const Agent without_doors{agent.state, agent.settings, WorldView(agent.world.world())};
  if (agent.state.on_ground && length(agent.state.velocity) < halted_speed &&
      nav::is_obstructed(steering.direction, 2, without_doors)) {
    steering.buttons = agent.tap(Ability::jump);
  }
  return steering;
}

}  // namespace

Steering PathFollower::towards(Vec3 goal, const Perception& perception, nav::Router& router) {
  const Agent agent = perception.agent();
  if (++now_ >= forgive_at_) {
    forgive_at_ = now_ + agent.settings.ticks(grudge_ms);
    if (!avoided_.empty()) avoided_.erase(avoided_.begin());
    locked_.clear();
  }
  if (!traversal_) {
    const Steering steering = walk(goal, agent, router);
    if (!traversal_) return steering;
  }
  return traverse(agent, router).value_or(Steering{});
}

void PathFollower::forget_route() {
  path_.clear();
  route_.edges.clear();
  route_.complete = true;
  if (!traversal_) next_link_.reset();
  plan_at_ = search_at_ = stale_at_ = now_;
}

void PathFollower::begin(const nav::Link& link, const Agent& agent) {
  traversal_.emplace(link);
  const int spare_ms = link.kind == LinkKind::ride ? ride_spare_ms : link_spare_ms;
  traversal_ends_ = now_ + agent.settings.ticks(static_cast<int>(link.seconds * 1250) + spare_ms);
}

std::optional<Steering> PathFollower::traverse(const Agent& agent, nav::Router& router) {
  const nav::Link& link = traversal_->link();
  const PlayerState& self = agent.state;
  // It need not go on to the very end, once it stands where it can walk there.
  const auto has_crossed = [&] {
    if (!self.on_ground || self.ground_mover != no_mover || !traversal_->is_past_aid())
      return false;
    const auto here = router.query().locate(self.position, 4, 20);
    return here && router.query().reaches_directly(*here, link.end);
  };
  const bool is_over = traversal_->has_arrived(self) || has_crossed();
  const bool falls_short = traversal_->falls_short(agent) && link.kind != LinkKind::flight &&
                           (link.kind != LinkKind::jump || agent.can_fly());
  const bool is_thrown_off =
      next_link_ && !link.has_trigger() && self.push_ticks > 0 && !self.on_ground;
  if (!is_over && !falls_short && !is_thrown_off && now_ < traversal_ends_)
    return traversal_->steer(agent);

  const auto rescue =
      falls_short && agent.can_fly() ? improvise_link(link.end, agent) : std::nullopt;
  if (rescue) {
    begin(*rescue, agent);
    return traversal_->steer(agent);
  }
  if (!is_over && next_link_) avoid(*next_link_);
  if (is_over) link_end_ = link.end;
  traversal_.reset();
  forget_route();
  return std::nullopt;
}

Steering PathFollower::walk(Vec3 goal, const Agent& agent, nav::Router& router) {
  const PlayerState& self = agent.state;
  review_detour(agent, router);
  if (detour_) goal = detour_->opener.position;
  if (now_ >= plan_at_) plan(goal, agent, router);
  if (traversal_) return {};
  if (!detour_ && distance(self.position, goal) < arrival_distance) {
    check_at_ = now_ + agent.settings.ticks(progress_check_ms);
    return {};
  }
  check_progress(agent, router);
  if (now_ < blunder_until_)
    return {blunder_direction_, self.on_ground ? agent.tap(Ability::jump) : Buttons{}};
  pass_corners(self.position);
  if (next_link_) {
    const nav::Link& link = router.graph().link_of(*next_link_);
    const Vec3 way = link.start.position - self.position;
    const bool is_held_up = self.on_ground || self.medium != Medium::air;
    if (is_held_up && length(horizontal(way)) < arrival_distance &&
        (std::abs(way.z) < 32 || (is_liquid(self.medium) && path_.corners.size() <= 1))) {
      begin(link, agent);
    }
    if (path_.corners.empty()) return head_for(link.start.position, agent);
  }
  if (!path_.corners.empty()) return head_for(path_.corners.front(), agent);
  // The navmesh leads no nearer.
  Steering steering = head_for(goal, agent);
  if (self.on_ground && goal.z > self.position.z + hull_of(self, agent.settings).max.z / 2)
    steering.buttons |= agent.tap(Ability::jump);
  return steering;
}

std::optional<NavPoint> PathFollower::own_place(const PlayerState& self,
                                                const nav::Router& router) {
  const Vec3 position = self.position;
  // By the end of a short link, the nearest polygon may still be that of its start.
  if (link_end_ && distance(position, link_end_->position) > 2 * arrival_distance)
    link_end_.reset();
  if (link_end_) return link_end_;
  const auto place = place_under(position, router.graph().world(), router.query());
  // The floor of a lift's shaft is no place for one who stands on the lift.
  const bool is_lifted = self.ground_mover != no_mover && place &&
                         position.z - place->position.z > 2 * arrival_distance;
  return is_lifted ? std::nullopt : place;
}

void PathFollower::plan(Vec3 goal, const Agent& agent, nav::Router& router) {
  const PlayerState& self = agent.state;
  plan_at_ = now_ + agent.settings.ticks(plan_ms);
  const auto from = own_place(self, router);
  const auto to = place_of_goal(goal, router);
  if (is_aloft(self) ? needs_rescue(agent, router.query()) : !from) {
    if (const auto link = link_to_safety(to, agent, router)) {
      next_link_.reset();
      return begin(*link, agent);
    }
  }
  // It may yet land on another floor than the one that is under it now.
  if (is_aloft(self) && !path_.corners.empty()) return;
  if (!from || !to) return path_.clear();
  if (!goes_straight(*from, *to, agent, router.query()) &&
      !backs_off_from_door(*from, agent, router.graph())) {
    keep_to_route(*from, *to, agent, router);
  }
}

bool PathFollower::goes_straight(const NavPoint& from, const NavPoint& to, const Agent& agent,
                                 const nav::NavQuery& query) {
  // The straight way may be the very one that has failed.
  if (!avoided_.empty() && distance(from.position, to.position) > goal_drift) return false;
  if (!query.reaches_directly(from, to) || is_mover_between(from.position, to.position, agent))
    return false;
  next_link_.reset();
  route_.edges.clear();
  route_.complete = true;
  path_.corridor.clear();
  path_.corners.assign(1, to.position);
  return true;
}

void PathFollower::keep_to_route(const NavPoint& from, const NavPoint& to, const Agent& agent,
                                 nav::Router& router) {
  const auto follow = [&] {
    const NavPoint& end = route_.complete ? to : searched_goal_;
    return router.query().follow(from, next_link_ ? router.graph().link_of(*next_link_).start : end,
                                 path_);
  };
  const bool has_drifted =
      next_link_ && distance(searched_goal_.position, to.position) > goal_drift;
  if ((now_ < stale_at_ && !has_drifted && follow()) || now_ < search_at_) return;
  search(from, to, agent, router);
  if (!follow()) path_.corners.clear();
  if (route_.complete || next_link_ || is_aloft(agent.state)) return;
  const auto link = improvise_link(to, agent);
  if (link && link->seconds < longest_leap_seconds) begin(*link, agent);
}

// The polygons of a door reach a little beyond it on both sides, so a search that began in them
// would take the door to be passed already.
bool PathFollower::backs_off_from_door(const NavPoint& from, const Agent& agent,
                                       const nav::NavGraph& graph) {
  const auto index = graph.nodes()[graph.mesh().index_of(from.polygon)].barrier;
  if (!index) {
    before_door_ = from.position;
    return false;
  }
  const nav::Barrier& barrier = graph.mesh().barriers()[*index];
  const bool is_shut = agent.world.movers()[barrier.mover].offset == barrier.offset;
  if (!is_shut || std::ranges::count(locked_, *index) == 0 ||
      is_mover_between(from.position, before_door_, agent)) {
    return false;
  }
  next_link_.reset();
  path_.corridor.clear();
  path_.corners.assign(1, before_door_);
  return true;
}

void PathFollower::search(const NavPoint& from, const NavPoint& to, const Agent& agent,
                          nav::Router& router) {
  search_at_ = now_ + agent.settings.ticks(search_ms);
  stale_at_ = now_ + agent.settings.ticks(route_life_ms);
  router.find_route(from, to, {agent.world.movers(), avoided_, locked_}, route_);
  if (seek_switch(from, agent, router)) plan_at_ = search_at_ = stale_at_ = now_ + 1;

  searched_goal_ = to;
  next_link_.reset();
  path_.corridor.assign(1, from.polygon);
  for (const nav::EdgeId id : route_.edges) {
    const nav::Edge& edge = router.graph().edges()[id];
    if (edge.link != nav::no_link) {
      next_link_ = id;
      return;
    }
    path_.corridor.push_back(edge.to);
  }
  if (!route_.complete)
    searched_goal_ = router.query().on_surface(path_.corridor.back(), to.position);
}

bool PathFollower::seek_switch(const NavPoint& from, const Agent& agent, nav::Router& router) {
  const nav::NavGraph& graph = router.graph();
  for (const nav::EdgeId id : route_.edges) {
    const auto barrier = router.closed_barrier(graph.edges()[id], agent.world.movers());
    if (!barrier || graph.openings()[*barrier].by_itself) continue;
    const MoverId door = graph.mesh().barriers()[*barrier].mover;
    if (detour_ && detour_->barrier == *barrier && detour_->opener.shot_mover == door) return false;
    // One that has set off needs no more than a wait.
    const nav::Barrier& closed = graph.mesh().barriers()[*barrier];
    if (agent.world.movers()[door].offset != closed.offset) continue;

    choose_switch(*barrier, from, agent, router);
    return true;
  }
  return false;
}

/// The one nearest to the door that it can get to. The door is locked meanwhile, or if none is.
void PathFollower::choose_switch(std::size_t barrier, const NavPoint& from, const Agent& agent,
                                 nav::Router& router) {
  const MoverId door = router.graph().mesh().barriers()[barrier].mover;
  std::vector<nav::Switch> switches = router.graph().openings()[barrier].switches;
  std::ranges::stable_sort(switches, {}, [&](const nav::Switch& opener) {
    return distance(opener.position, agent.world.movers()[door].bounds.centre());
  });
  locked_.push_back(barrier);
  nav::Route way;
  for (const nav::Switch& opener : switches) {
    if (opener.shot_mover == door) {
      locked_.pop_back();
    } else {
      const auto place = place_of_goal(opener.position, router);
      if (place) router.find_route(from, *place, {agent.world.movers(), avoided_, locked_}, way);
      if (!way.complete) continue;
    }
    detour_ = {barrier, opener, now_ + agent.settings.ticks(detour_ms)};
    return;
  }
}

void PathFollower::review_detour(const Agent& agent, const nav::Router& router) {
  if (!detour_) return;
  const nav::Barrier& barrier = router.graph().mesh().barriers()[detour_->barrier];
  const bool has_set_off = agent.world.movers()[barrier.mover].offset != barrier.offset;
  if (!has_set_off && now_ < detour_->until) return;
  if (has_set_off) {
    std::erase(locked_, detour_->barrier);
  } else {
    locked_.push_back(detour_->barrier);
    forgive_at_ = now_ + agent.settings.ticks(grudge_ms);
  }
  detour_.reset();
  forget_route();
}

std::optional<Vec3> PathFollower::switch_to_shoot(const Perception& perception) const {
  if (!detour_ || detour_->opener.shot_mover == no_mover) return std::nullopt;
  const auto [position, mover] = detour_->opener;
  const Vec3 eye = eye_of(perception.self, perception.settings);
  const bool is_in_sight = distance(eye, position) < switch_range &&
                           perception.world.ray(eye, position, stops_shots).mover == mover;
  return is_in_sight ? std::optional(position) : std::nullopt;
}

void PathFollower::check_progress(const Agent& agent, const nav::Router& router) {
  const Vec3 position = agent.state.position;
  // Jumping on the spot gets it nowhere.
  const Vec3 way = position - checked_position_;
  if (length(agent.state.medium == Medium::air ? horizontal(way) : way) < least_progress) {
    if (now_ < check_at_) return;
    blunder_until_ = now_ + agent.settings.ticks(blunder_ms);
    blunder_direction_ = open_direction(agent, random_);
    // A switch that it is up against, and that has done nothing, is of no use.
    if (detour_ && distance(position, detour_->opener.position) < leap_distance)
      detour_->until = std::min(detour_->until, now_ + agent.settings.ticks(2 * progress_check_ms));
    blame_way_ahead(agent, router.graph());
    stale_at_ = now_;
  }
  checked_position_ = position;
  check_at_ = std::max(now_, blunder_until_) + agent.settings.ticks(progress_check_ms);
}

void PathFollower::blame_way_ahead(const Agent& agent, const nav::NavGraph& graph) {
  if (path_.corridor.empty()) return;
  const std::size_t node = graph.mesh().index_of(path_.corridor.front());
  const auto ahead = std::ranges::find_if(
      route_.edges, [&](nav::EdgeId id) { return graph.edges()[id].from_node == node; });
  if (ahead == route_.edges.end()) return;
  for (const std::size_t nearby : {node, std::size_t{graph.edges()[*ahead].to_node}}) {
    const auto index = graph.nodes()[nearby].barrier;
    if (!index) continue;
    // A door that has set off needs only more time.
    const nav::Barrier& barrier = graph.mesh().barriers()[*index];
    if (agent.world.movers()[barrier.mover].offset != barrier.offset) continue;
    // So does a lift that is away.
    if (!barrier.at_rest && graph.openings()[*index].by_itself) return;
    locked_.push_back(*index);
    forgive_at_ = now_ + agent.settings.ticks(grudge_ms);
    return;
  }
  avoid(*ahead);
}

void PathFollower::avoid(nav::EdgeId edge) {
  if (avoided_.size() == max_avoided) avoided_.erase(avoided_.begin());
  avoided_.push_back(edge);
}

void PathFollower::pass_corners(Vec3 position) {
  auto& corners = path_.corners;
  while (!corners.empty()) {
    const Vec3 beyond = horizontal(position - corners[0]);
    const bool overshot = corners.size() > 1 && length(beyond) < 3 * corner_distance &&
                          dot(beyond, corners[1] - corners[0]) > 0;
    const bool last_reached = corners.size() == 1 && length(beyond) < corner_distance;
    if (!overshot && !last_reached) return;
    corners.erase(corners.begin());
  }
}

}  // namespace tallyho::bot_ai
