#include "shared/nav/link_finder.hpp"

#include <algorithm>

#include "shared/nav/link_candidates.hpp"
#include "shared/nav/link_trial.hpp"
#include "shared/nav/router.hpp"
#include "shared/sim/movement/step.hpp"

namespace tallyho::nav {
namespace {

/// Of all trials together. It comes to about a second of CPU.
constexpr int max_trial_steps = 600'000;
/// What pads, teleporters, ladders and movers may take of that.
constexpr int max_aid_steps = max_trial_steps / 2;

constexpr float overrun_cost = 1500;

/// A link is of no use where there is a way that costs no more than this.
float tolerable_cost(float link_cost) { return 1.5F * link_cost + 400; }

/// In units of running, for the risk. It makes a bot use what the level's author meant it to.
float penalty_of(LinkKind kind) {
  return kind == LinkKind::flight ? 250.0F : (kind == LinkKind::jump ? 100.0F : 50.0F);
}

/// Those that stand still at the start of the level.
std::vector<PlacedMover> movers_at_rest(const World& world) {
  const Geometry& geometry = world.geometry();
  std::vector<PlacedMover> placed;
  for (MoverId id = 0; id < static_cast<MoverId>(geometry.movers.size()); ++id) {
    const Mover& mover = geometry.movers[id];
    if (!geometry.actuators[mover.actuator].starts_active)
      placed.push_back(world.place(id, mover.path.front().offset));
  }
  return placed;
}

}  // namespace

class LinkFinder {
 public:
  LinkFinder(NavGraph& graph, const SimSettings& settings)
      : graph_(graph),
        settings_(settings),
        router_(graph),
        at_rest_(movers_at_rest(graph.world())),
        site_{graph.world(), WorldView(graph.world(), at_rest_), router_.query(),
              hull_of({}, settings)},
        trials_(graph.world(), settings) {}

  void add_aids() {
    for (Link& link : trigger_candidates(site_)) {
      if (trials_.steps() > max_aid_steps) return;
      const auto landing = trials_.landing_of(link);
      if (!landing) continue;
      // A swimmer is above the navmesh.
      const Vec3 ground = graph_.world().sweep(site_.hull, *landing, *landing - up * 1024).end;
      const auto end = site_.stand_near(ground, 64, 32);
      if (!end) continue;
      link.end = *end;
      try_to_add(link);
    }
    for (const Link& link : ladder_and_ride_candidates(site_)) {
      if (trials_.steps() > max_aid_steps) return;
      if (!has_way(link, 0)) try_to_add(link);
    }
  }

  void add_crossings(std::span<const Vec3> landmarks) {
    for (Link& link : ledge_candidates(site_, landmarks)) {
      if (trials_.steps() > max_trial_steps) return;
      if (has_way(link, 0)) continue;
      const Vec3 start = link.start.position;
      const auto height =
          crossing_height(WorldView(graph_.world()), site_.hull, start, link.end.position);
      if (!height) continue;
      link.via = {start.x, start.y, *height};
      for (const LinkKind kind :
           {LinkKind::walk, LinkKind::swim, LinkKind::jump, LinkKind::flight}) {
        link.kind = kind;
        if (might_work(link) && (kind != LinkKind::flight || !has_way(link, penalty_of(kind))) &&
            try_to_add(link)) {
          break;
        }
      }
    }
  }

 private:
  bool has_way(const Link& link, float penalty) {
    const Vec3 way = link.end.position - link.start.position;
    const float likely_cost = length(horizontal(way)) + std::abs(way.z) + penalty;
    router_.find_route(link.start, link.end, {.max_cost = tolerable_cost(likely_cost)}, route_);
    return route_.complete;
  }

  /// Spares the trials that are bound to fail.
  bool might_work(const Link& link) const {
    const MovementSettings& movement = settings_.movement;
    const Vec3 way = link.end.position - link.start.position;
    const bool starts_wet =
        graph_.world().liquid_at(link.start.position + up * site_.hull.max.z / 2) != Medium::air;
    const float jump_height =
        movement.jump_velocity * movement.jump_velocity / (2 * std::max(movement.gravity, 1.0F));
    switch (link.kind) {
      case LinkKind::walk: return !starts_wet && way.z < length(horizontal(way)) / 2;
      case LinkKind::swim: return starts_wet;
      case LinkKind::jump:
        return !starts_wet && way.z < (can_fly() ? 1 : 3) * jump_height &&
               (!can_fly() || length(horizontal(way)) < movement.speed);
      default: return can_fly();
    }
  }

  /// A bot comes to the start at a run, which no trial does, and may run on into a trigger.
  bool may_overrun(const Link& link) const {
    if (link.has_trigger()) return false;
    const Box room = site_.hull.grown(32).moved(link.start.position);
    const auto touches = [&](const auto& trigger) { return overlaps(trigger.volume, room); };
    const Geometry& geometry = graph_.world().geometry();
    return std::ranges::any_of(geometry.pads, touches) ||
           std::ranges::any_of(geometry.teleporters, touches);
  }

  /// A link must serve every class.
  bool can_fly() const {
    for (const PlayerClass id : settings_.classes.ids()) {
      if (!settings_.classes[id].abilities.contains(Ability::fly)) return false;
    }
    return true;
  }

  bool try_to_add(Link link) {
    const std::optional<float> seconds = trials_.time(link);
    if (!seconds) return false;
    link.seconds = *seconds;
    float cost = *seconds * settings_.movement.speed;
    // The search counts on no way being shorter than a straight line, teleporters apart.
    if (link.kind != LinkKind::teleporter)
      cost = std::max(cost, distance(link.start.position, link.end.position));
    graph_.add_link(link, cost + penalty_of(link.kind) + (may_overrun(link) ? overrun_cost : 0));
    return true;
  }

  NavGraph& graph_;
  const SimSettings& settings_;
  Router router_;
  std::vector<PlacedMover> at_rest_;
  LinkSite site_;
  LinkTrials trials_;
  Route route_;
};

void add_links(NavGraph& graph, const SimSettings& settings, std::span<const Vec3> landmarks) {
  if (graph.mesh().polygon_count() == 0) return;
  LinkFinder finder(graph, settings);
  finder.add_aids();
  finder.add_crossings(landmarks);
}

}  // namespace tallyho::nav
