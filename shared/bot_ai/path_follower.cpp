#include "shared/bot_ai/path_follower.hpp"

namespace tallyho::bot_ai {
namespace {

constexpr int plan_ms = 150;
constexpr int search_ms = 400;
constexpr int progress_check_ms = 1000;
constexpr int blunder_ms = 600;

constexpr float arrival_distance = 24;
constexpr float corner_distance = 12;
constexpr float least_progress = 40;
constexpr float leap_distance = 96;

std::optional<nav::NavPoint> place_below(Vec3 position, const nav::NavQuery& query) {
  return query.locate(position, 64, 64);
}

Steering run_at(Vec3 point, const Perception& perception) {
  const PlayerState& self = perception.self;
  const Vec3 wanted =
      normalized(horizontal(point - self.position)) * perception.settings.movement.speed;
  const bool falls_short = !self.on_ground && self.velocity.z <= 0 && point.z > self.position.z;
  // Leaning against the present velocity makes a turn tight.
  return {normalized(wanted * 1.75F - horizontal(self.velocity)),
          falls_short ? perception.tap(Button::jump) : Buttons{}};
}

/// For where the navmesh does not lead.
Steering leap_at(Vec3 point, const Perception& perception) {
  const Vec3 way = point - perception.self.position;
  if (perception.self.timers(Ability::fly).running_ticks > 0) {
    // It rises above the goal's floor first, so as not to fly into the underside.
    return {normalized(way + up * std::min(length(horizontal(way)) / 2, leap_distance))};
  }
  Steering steering = run_at(point, perception);
  if (perception.self.on_ground) {
    if (way.z > perception.settings.movement.step_height)
      steering.buttons = perception.tap(Button::jump);
  } else if (way.z > 0 && perception.self.velocity.z <= 0) {
    steering.buttons = perception.tap(Button::fly);
  }
  return steering;
}

}  // namespace

nav::NavMesh bake_for_bots(const Geometry& geometry, const nav::BakeHints& hints) {
  std::vector<Brush> avoided(hints.hazards.begin(), hints.hazards.end());
  avoided.reserve(avoided.size() + geometry.pads.size() + geometry.teleporters.size());
  for (const Pad& pad : geometry.pads) avoided.push_back(pad.volume);
  for (const Teleporter& teleporter : geometry.teleporters) avoided.push_back(teleporter.volume);
  return nav::NavMesh(geometry, {.hazards = avoided, .landmarks = hints.landmarks});
}

Steering PathFollower::towards(Vec3 goal, const Perception& perception, nav::NavQuery& query) {
  if (distance(perception.self.position, goal) < arrival_distance) return {};
  ++now_;
  if (now_ >= plan_at_) plan(goal, perception, query);
  if (now_ >= check_at_) check_progress(perception);
  if (now_ < blunder_until_) return {blunder_direction_, perception.tap(Button::jump)};
  pass_corners(perception.self.position);
  return path_.corners.empty() ? leap_at(goal, perception)
                               : run_at(path_.corners.front(), perception);
}

void PathFollower::plan(Vec3 goal, const Perception& perception, nav::NavQuery& query) {
  plan_at_ = now_ + perception.settings.ticks(plan_ms);
  const auto from = place_below(perception.self.position, query);
  const auto to = place_below(goal, query);
  if (!from || !to) return path_.clear();
  const bool connected = query.mesh().connected(*from, *to);
  if (!connected && !perception.self.on_ground) return;
  if (query.reaches_directly(*from, *to)) return path_.corners.assign(1, to->position);
  if (query.follow(*from, *to, path_) || now_ < search_at_) return;
  search_at_ = now_ + perception.settings.ticks(search_ms);
  if (query.find_path(*from, *to, path_) == nav::PathResult::partial && !path_.corners.empty() &&
      distance(from->position, path_.corners.back()) < leap_distance) {
    path_.clear();
  }
}

void PathFollower::check_progress(const Perception& perception) {
  if (distance(perception.self.position, checked_position_) < least_progress) {
    blunder_until_ = now_ + perception.settings.ticks(blunder_ms);
    blunder_direction_ = direction_of(wrap_angle(random_.below(65536)));
  }
  checked_position_ = perception.self.position;
  check_at_ = now_ + perception.settings.ticks(progress_check_ms);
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
