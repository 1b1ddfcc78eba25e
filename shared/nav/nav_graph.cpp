#include "shared/nav/nav_graph.hpp"

#include <algorithm>

#include "shared/nav/link_finder.hpp"

namespace tallyho::nav {
namespace {

/// Of one barrier.
constexpr std::size_t max_switches = 8;

void add_switches(const World& world, ActuatorId id, std::vector<Switch>& switches) {
  const Geometry& geometry = world.geometry();
  const Actuator& actuator = geometry.actuators[id];
  for (const Brush& trigger : actuator.triggers) switches.push_back({trigger.bounds.centre()});
  if (!actuator.shootable) return;
  const auto mover = std::ranges::find(geometry.movers, id, &Mover::actuator);
  if (mover == geometry.movers.end()) return;
  const auto mover_id = static_cast<MoverId>(mover - geometry.movers.begin());
  switches.push_back({world.place(mover_id, mover->path.front().offset).bounds.centre(), mover_id});
}

/// By actuator.
std::vector<std::vector<Switch>> switches_of(const World& world) {
  const std::vector<Actuator>& actuators = world.geometry().actuators;
  std::vector<std::vector<Switch>> all(actuators.size());
  for (ActuatorId id = 0; id < static_cast<ActuatorId>(actuators.size()); ++id) {
    std::vector<Switch> own;
    add_switches(world, id, own);
    own.resize(std::min(own.size(), max_switches));
    const auto add_to = [&](std::vector<Switch>& list) {
      if (list.size() < max_switches) list.insert(list.end(), own.begin(), own.end());
    };
    add_to(all[id]);
    for (const ActuatorLink& link : actuators[id].links) add_to(all[link.target]);
  }
  return all;
}

std::vector<Opening> openings_of(const World& world, std::span<const Barrier> barriers) {
  const std::vector<std::vector<Switch>> switches = switches_of(world);
  std::vector<Opening> openings;
  for (const Barrier& barrier : barriers) {
    const ActuatorId id = world.geometry().movers[barrier.mover].actuator;
    const Actuator& actuator = world.geometry().actuators[id];
    if (barrier.at_rest) {
      openings.push_back({!actuator.triggers.empty() || actuator.starts_active, switches[id]});
    } else {
      openings.push_back({actuator.cycle == Cycle::returns || actuator.cycle == Cycle::loops,
                          actuator.cycle == Cycle::toggles ? switches[id] : std::vector<Switch>{}});
    }
  }
  return openings;
}

}  // namespace

NavGraph::NavGraph(const World& world, const NavMesh& mesh, const SimSettings& settings,
                   std::span<const Vec3> landmarks)
    : world_(world),
      mesh_(mesh),
      nodes_(mesh.index_limit()),
      openings_(openings_of(world, mesh.barriers())) {
  const MovementSettings& movement = settings.movement;
  const float water_cost = std::max(1.0F, movement.speed / std::max(movement.swim_speed, 1.0F));
  for (const PolygonId id : mesh.polygon_ids()) {
    const NavPolygon polygon = mesh.polygon(id);
    Node& node = nodes_[mesh.index_of(id)];
    node.cost_per_unit = polygon.under_water ? water_cost : 1;
    node.barrier = polygon.barrier;
    for (const auto& [to, middle] : polygon.portals) add_edge(id, {middle, middle, to});
  }
  add_links(*this, settings, landmarks);
}

void NavGraph::add_edge(PolygonId from, Edge edge) {
  edge.from_node = static_cast<std::uint32_t>(mesh_.index_of(from));
  edge.to_node = static_cast<std::uint32_t>(mesh_.index_of(edge.to));
  nodes_[edge.from_node].edges.push_back(static_cast<EdgeId>(edges_.size()));
  edges_.push_back(edge);
}

void NavGraph::add_link(const Link& link, float cost) {
  add_edge(link.start.polygon, {.start = link.start.position,
                                .end = link.end.position,
                                .to = link.end.polygon,
                                .cost = cost,
                                .link = static_cast<LinkId>(links_.size())});
  links_.push_back(link);
}

bool NavGraph::is_sealed(const Edge& edge) const {
  const std::optional<std::size_t> barrier = nodes_[edge.to_node].barrier;
  return barrier && barrier != nodes_[edge.from_node].barrier &&
         mesh_.barriers()[*barrier].at_rest && !openings_[*barrier].by_itself &&
         openings_[*barrier].switches.empty();
}

std::vector<bool> NavGraph::reachable(Direction direction, const NavPoint& place) const {
  std::vector<std::vector<std::uint32_t>> neighbours(nodes_.size());
  for (const Edge& edge : edges_) {
    if (is_sealed(edge)) continue;
    direction == Direction::from ? neighbours[edge.from_node].push_back(edge.to_node)
                                 : neighbours[edge.to_node].push_back(edge.from_node);
  }
  std::vector<bool> reached(nodes_.size());
  std::vector<std::size_t> open{mesh_.index_of(place.polygon)};
  reached[open.front()] = true;
  while (!open.empty()) {
    const std::size_t node = open.back();
    open.pop_back();
    for (const std::uint32_t next : neighbours[node]) {
      if (!reached[next]) open.push_back(next);
      reached[next] = true;
    }
  }
  return reached;
}

}  // namespace tallyho::nav
