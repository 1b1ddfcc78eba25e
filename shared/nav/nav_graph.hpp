// The navmesh with its off-mesh links, as a graph of everywhere that a player can go.
#pragma once

#include "shared/nav/link.hpp"
#include "shared/sim/movement/sim_settings.hpp"

namespace tallyho::nav {

/// Indices into NavGraph::edges and NavGraph::links.
using EdgeId = std::uint32_t;
using LinkId = std::uint32_t;

constexpr LinkId no_link = 0xFFFFFFFF;

/// A way from one polygon to another: through the side that they share, or along a link.
struct Edge {
  Vec3 start;
  Vec3 end;
  PolygonId to = 0;
  std::uint32_t from_node = 0;
  std::uint32_t to_node = 0;
  float cost = 0;  ///< in units of running
  LinkId link = no_link;
};

/// A polygon, by NavMesh::index_of.
struct Node {
  std::vector<EdgeId> edges;  ///< that leave it
  float cost_per_unit = 1;
  std::optional<std::size_t> barrier;
};

/// What opens a barrier from afar.
struct Switch {
  Vec3 position;
  MoverId shot_mover = no_mover;  ///< it is worked by a shot at this, and not by touch
};

/// How one gets past a barrier that is closed.
struct Opening {
  bool by_itself = false;  ///< as one comes near, or after a while
  std::vector<Switch> switches;
};

/// Detour's own off-mesh connections reach no further than the next tile, which is too short for a
/// pad or a teleporter, and cannot be closed to one bot alone. So links live here, and Detour is
/// left the walks between them. It never changes, so threads may share it, each with a Router.
class NavGraph {
 public:
  /// Slow: it tries each link with the real movement step. The world and its mesh must outlive it.
  /// A level with too many ledges gets links at those nearest to the `landmarks`.
  NavGraph(const World& world, const NavMesh& mesh, const SimSettings& settings,
           std::span<const Vec3> landmarks);

  const World& world() const { return world_; }
  const NavMesh& mesh() const { return mesh_; }

  std::span<const Node> nodes() const { return nodes_; }
  std::span<const Edge> edges() const { return edges_; }
  std::span<const Link> links() const { return links_; }
  const Link& link_of(EdgeId edge) const { return links_[edges_[edge].link]; }
  /// By barrier.
  std::span<const Opening> openings() const { return openings_; }

  /// Whether it leads into a barrier that is closed at the start, and that nothing opens.
  bool is_sealed(const Edge& edge) const;

  enum class Direction { from, to };

  /// By node: whether a player can get there from `place`, or from there to `place`.
  std::vector<bool> reachable(Direction direction, const NavPoint& place) const;

 private:
  friend class LinkFinder;

  void add_edge(PolygonId from, Edge edge);
  void add_link(const Link& link, float cost);

  const World& world_;
  const NavMesh& mesh_;
  std::vector<Node> nodes_;
  std::vector<Edge> edges_;
  std::vector<Link> links_;
  std::vector<Opening> openings_;
};

}  // namespace tallyho::nav
