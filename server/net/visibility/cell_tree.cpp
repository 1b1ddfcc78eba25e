#include "server/net/visibility/cell_tree.hpp"

#include <cassert>
#include <utility>

#include "shared/sim/collision/brush_builder.hpp"
#include "shared/sim/math/random.hpp"

namespace tallyho::net {

/// A face that looks along an axis.
struct AxialFace {
  Box bounds;
  int axis = 0;
  float density = 1;  ///< the share of its bounds that it fills
};

namespace {

/// The longest side of a cell near the floor, unless that makes too many.
constexpr float finest_cell = 128;
/// How high above the floor players are usually found.
constexpr float headroom = 112;
/// Above the level, for those who fly or are blasted there.
constexpr float sky_height = 512;
constexpr float side_margin = 128;

/// A plane is a wall to a cell when faces in it cover this much of the cell's cross-section.
constexpr float wall_coverage = 0.4F;
constexpr float thinnest_cell = 2;
constexpr int max_depth = 48;

float cross_section(const Box& box, int axis) {
  const Vec3 size = box.size();
  return size[(axis + 1) % 3] * size[(axis + 2) % 3];
}

Box intersection(const Box& a, const Box& b) {
  return {a.closest_point(b.min), a.closest_point(b.max)};
}

void add_if_axial(std::span<const Vec3d> corners, std::vector<AxialFace>& faces) {
  constexpr float least_area = 64;
  Box bounds{to_float(corners[0]), to_float(corners[0])};
  Vec3d twice_area;
  for (std::size_t i = 1; i < corners.size(); ++i) {
    bounds = bounds.merged({to_float(corners[i]), to_float(corners[i])});
    twice_area += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  }
  const int axis = dominant_axis(twice_area);
  const auto area = static_cast<float>(length(twice_area) / 2);
  if (area < least_area || bounds.size()[axis] > skin) return;
  bounds.max[axis] = bounds.min[axis];
  faces.push_back({bounds, axis, area / cross_section(bounds, axis)});
}

std::vector<AxialFace> axial_faces(const SolidList& solids, std::vector<AxialFace> faces = {}) {
  for (SolidId id = 0; id < solids.size(); ++id) {
    if ((solids.contents(id) & stops_sight) == 0) continue;
    if (solids.is_brush(id)) {
      for (const Polygon& face : faces_of(solids.brush(id))) add_if_axial(face, faces);
    } else {
      const auto [a, b, c] = solids.corners(id);
      add_if_axial(std::array{to_double(a), to_double(b), to_double(c)}, faces);
    }
  }
  return faces;
}

/// Of a segment and a plane that is `gap` ahead of its start, along which it goes `run`: the side
/// that it starts on, and the share of its way at which it gets to the other, which may be over 1.
std::pair<std::size_t, float> meeting_of(float gap, float run) {
  const bool starts_below = gap > 0;
  const bool approaches = starts_below ? run > 0 : run < 0;
  return {starts_below ? 0 : 1, approaches ? gap / run : 2};
}

struct Split {
  int axis = 0;
  float at = 0;
  float coverage = 0;
};

}  // namespace

class CellTree::Builder {
 public:
  /// What reaches into one box.
  struct Contents {
    std::vector<const AxialFace*> faces;
    std::vector<Box> frequented;
  };

  Builder(CellTree& tree, const World& world, float cell_size)
      : tree_(tree), world_(world), cell_size_(cell_size) {}

  /// It stops short once there are too many cells.
  Child build(const Box& box, const Contents& contents, int depth) {
    const auto split = depth < max_depth && tree_.cells_.size() <= max_cells
                           ? choose_split(box, contents)
                           : std::nullopt;
    if (!split) return ~Child{add_cell(box)};
    const auto number = static_cast<Child>(tree_.nodes_.size());
    tree_.nodes_.push_back({split->at, split->axis});
    for (const std::size_t side : {0, 1}) {
      Box half = box;
      (side == 0 ? half.max : half.min)[split->axis] = split->at;
      const Child child = build(half, within(half, contents), depth + 1);
      tree_.nodes_[number].children[side] = child;
    }
    return number;
  }

 private:
  static Contents within(const Box& box, const Contents& all) {
    const Box inside = box.grown(-thinnest_cell / 2);
    Contents some;
    for (const AxialFace* face : all.faces) {
      if (face->bounds.overlaps(inside)) some.faces.push_back(face);
    }
    for (const Box& place : all.frequented) {
      if (place.overlaps(inside)) some.frequented.push_back(place);
    }
    return some;
  }

  /// The faces are in order of their planes.
  static Split best_plane(const Box& box, std::span<const AxialFace* const> faces,
                          const auto& is_allowed) {
    Split best;
    Split plane;
    for (const AxialFace* face : faces) {
      const float at = face->bounds.min[face->axis];
      if (face->axis != plane.axis || at != plane.at) plane = {face->axis, at};
      plane.coverage += face->density * cross_section(intersection(box, face->bounds), face->axis) /
                        cross_section(box, face->axis);
      if (plane.coverage > best.coverage && is_allowed(plane)) best = plane;
    }
    return best;
  }

  std::optional<Split> choose_split(const Box& box, const Contents& contents) const {
    const int longest = dominant_axis(to_double(box.size()));
    const float size = box.size()[longest];
    const bool is_frequented = !contents.frequented.empty();
    if (!is_frequented && size <= 4 * cell_size_) return std::nullopt;

    const Split wall = best_plane(box, contents.faces, [&](Split plane) {
      // Or each step and each piece of trim would have cells of its own.
      return cross_section(box, plane.axis) >= cell_size_ * cell_size_ / 2;
    });
    if (wall.coverage >= wall_coverage) return wall;
    if (!is_frequented || size <= cell_size_) return std::nullopt;
    const float middle = box.centre()[longest];
    const Split near_middle = best_plane(box, contents.faces, [&](Split plane) {
      return plane.axis == longest && std::abs(plane.at - middle) < size / 6;
    });
    if (near_middle.coverage > wall_coverage / 4) return near_middle;
    // Into whole cells, as halving could leave them all just over half the size.
    const float count = std::ceil(size / cell_size_);
    return Split{longest, box.min[longest] + size * std::floor(count / 2) / count};
  }

  /// One in which no open point is found is left out. Whoever is there after all is always sent.
  CellId add_cell(const Box& box) {
    constexpr int tries = 24;
    for (int i = 0; i < tries && tree_.cells_.size() <= max_cells; ++i) {
      const Vec3 point{random_.between(box.min.x, box.max.x), random_.between(box.min.y, box.max.y),
                       random_.between(box.min.z, box.max.z)};
      if (world_.is_solid(Box{}.grown(skin), point, stops_sight)) continue;
      tree_.cells_.push_back(box);
      return static_cast<CellId>(tree_.cells_.size() - 1);
    }
    return no_cell;
  }

  CellTree& tree_;
  const World& world_;
  float cell_size_;
  Random random_{1};
};

CellTree::CellTree(const World& world, std::span<const Box> floors, std::span<const Brush> walls) {
  if (world.solids().size() == 0) return;
  bounds_ = world.solids().bounds(0);
  for (SolidId id = 0; id < world.solids().size(); ++id)
    bounds_ = bounds_.merged(world.solids().bounds(id));
  bounds_ = bounds_.grown(side_margin);
  bounds_.max.z += sky_height;

  std::vector<AxialFace> faces = axial_faces(SolidList(walls), axial_faces(world.solids()));
  std::ranges::sort(faces, {}, [](const AxialFace& face) {
    return std::pair(face.axis, face.bounds.min[face.axis]);
  });
  Builder::Contents contents;
  for (const AxialFace& face : faces) contents.faces.push_back(&face);
  // The navmesh keeps a walker's width from each wall.
  constexpr Vec3 beyond_floor{24, 24, 0};
  for (const Box& floor : floors)
    contents.frequented.push_back(
        {floor.min - beyond_floor, floor.max + beyond_floor + up * headroom});

  // A size that is large enough leaves the whole level one cell, so this ends.
  float size = finest_cell;
  do {
    nodes_.clear();
    cells_.clear();
    root_ = Builder(*this, world, size).build(bounds_, contents, 0);
    size *= 1.15F;
  } while (cells_.size() > max_cells);
}

CellId CellTree::cell_at(Vec3 point) const {
  if (!bounds_.contains(point)) return no_cell;
  Child child = root_;
  while (child >= 0) {
    const Node& node = nodes_[child];
    child = node.children[point[node.axis] < node.split ? 0 : 1];
  }
  return static_cast<CellId>(~child);
}

void CellTree::trace(Vec3 from, Vec3 to, std::vector<Crossing>& crossings) const {
  struct Branch {
    Child child;
    float enter;
    float leave;
  };
  crossings.clear();
  const std::array start{from.x, from.y, from.z};
  const std::array run{to.x - from.x, to.y - from.y, to.z - from.z};
  std::array<Branch, max_depth + 1> waiting;
  waiting[0] = {root_, 0, 1};
  for (std::size_t count = 1; count > 0;) {
    auto [child, enter, leave] = waiting[--count];
    while (child >= 0) {
      const Node& node = nodes_[child];
      const auto [first, meets] = meeting_of(node.split - start[node.axis], run[node.axis]);
      if (meets > enter && meets < leave)
        waiting[count++] = {node.children[1 - first], meets, std::exchange(leave, meets)};
      child = node.children[meets <= enter ? 1 - first : first];
    }
    if (~child != no_cell) crossings.push_back({static_cast<CellId>(~child), {enter, leave}});
  }
}

}  // namespace tallyho::net
