#include "shared/sim/collision/brush_tree.hpp"

#include <utility>

namespace tallyho {
namespace {

/// Far more than the tree's float arithmetic can be out by, so that it never hides a brush.
constexpr float tree_padding = 0.25F;
constexpr float outside_the_world = 1e9F;

/// Splits go by centres, so one floor among small brushes would swell every box above it. Brushes
/// longer than this get a subtree of their own.
constexpr float large_brush = 256;

struct Leaf {
  Box bounds;
  std::int32_t solid = 0;
};

using Leaves = std::span<Leaf>;

bool is_large(const Leaf& leaf) {
  const Vec3 size = leaf.bounds.size();
  return std::max({size.x, size.y, size.z}) > large_brush;
}

Box box_around(Leaves leaves) {
  Box bounds = leaves.front().bounds;
  for (const Leaf& leaf : leaves) bounds = bounds.merged(leaf.bounds);
  return bounds;
}

float half_surface(const Box& box) {
  const Vec3 size = box.size();
  return size.x * size.y + size.y * size.z + size.z * size.x;
}

std::pair<Leaves, Leaves> split_along(int axis, Leaves leaves) {
  const std::size_t half = leaves.size() / 2;
  std::ranges::nth_element(leaves, leaves.begin() + static_cast<std::ptrdiff_t>(half), {},
                           [axis](const Leaf& leaf) { return leaf.bounds.centre()[axis]; });
  return {leaves.first(half), leaves.subspan(half)};
}

/// At the median, so that no level can make the tree deep, along the axis that leaves the two
/// boxes with the least surface.
std::pair<Leaves, Leaves> halve(Leaves leaves) {
  // Trying all three would take a large mesh seconds, and its longest side is nearly always best.
  constexpr std::size_t most_compared = 4096;
  if (leaves.size() > most_compared)
    return split_along(dominant_axis(to_double(box_around(leaves).size())), leaves);
  std::array<float, 3> surfaces{};
  std::pair<Leaves, Leaves> halves;
  for (const int axis : {2, 1, 0}) {
    halves = split_along(axis, leaves);
    surfaces[axis] =
        half_surface(box_around(halves.first)) + half_surface(box_around(halves.second));
  }
  const auto best = static_cast<int>(std::ranges::min_element(surfaces) - surfaces.begin());
  return best == 0 ? halves : split_along(best, leaves);
}

}  // namespace

class BrushTree::Builder {
 public:
  explicit Builder(BrushTree& tree) : tree_(tree) {}

  /// A node over `groups`, of which there are at most `width`, and none empty.
  Child add_node(std::vector<Leaves> groups) {
    while (!groups.empty() && groups.size() < width) {
      const auto largest = std::ranges::max_element(groups, {}, &Leaves::size);
      if (largest->size() == 1) break;
      const auto [low, high] = halve(*largest);
      *largest = low;
      groups.push_back(high);
    }
    const auto number = static_cast<Child>(tree_.nodes_.size());
    tree_.nodes_.emplace_back();
    Node node{};
    for (std::size_t lane = 0; lane < width; ++lane) {
      const bool used = lane < groups.size();
      const Box box = used ? box_around(groups[lane]).grown(tree_padding) : Box{};
      for (const int axis : {0, 1, 2}) {
        node.min[axis][lane] = used ? box.min[axis] : outside_the_world;
        node.max[axis][lane] = used ? box.max[axis] : outside_the_world;
      }
      if (used) node.children[lane] = child_for(groups[lane]);
    }
    tree_.nodes_[number] = node;
    return number;
  }

 private:
  Child child_for(Leaves leaves) {
    return leaves.size() == 1 ? ~leaves.front().solid : add_node({leaves});
  }

  BrushTree& tree_;
};

class BrushTree::Walk {
 public:
  Walk(const BrushTree& tree, Sweep& sweep, Until until)
      : tree_(tree), start_(sweep.start_box()), sweep_(sweep), until_(until) {
    const Vec3 motion = sweep.motion();
    for (const int axis : {0, 1, 2}) {
      // Finite even with no motion, because infinity times zero is not a number.
      pace_[axis] = std::abs(motion[axis]) > 1e-12F ? 1 / motion[axis] : 1e12F;
    }
  }

  void descend(Child child) {
    if (child < 0) return sweep_.offer(tree_.solids_, solid_of(child));
    const Node& node = tree_.nodes_[child];
    sweep_.effort() += width;
    Lanes entries = entries_to(node);
    for (std::size_t lane = 0; lane < width; ++lane) {
      if (entries[lane] < never) tree_.prefetch_child(node.children[lane]);
    }
    for (std::size_t visited = 0; visited < width; ++visited) {
      const auto nearest = std::min_element(entries.begin(), entries.end()) - entries.begin();
      if (!matters(std::exchange(entries[nearest], never))) return;
      descend(node.children[nearest]);
    }
  }

 private:
  static constexpr float never = 2;

  bool matters(float entry) const {
    return entry <= sweep_.horizon() && !(until_ == Until::any_is_met && sweep_.met_any());
  }

  /// The fraction of the way at which the moving box enters each of the node's. Left to itself,
  /// GCC branches on the axis and returns the lanes through the stack.
  [[gnu::always_inline]] Lanes entries_to(const Node& node) const {
    Lanes enter{};
    Lanes leave{never, never, never, never};
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
      const float low = start_.min[axis];
      const float high = start_.max[axis];
      const float pace = pace_[axis];
      for (std::size_t lane = 0; lane < width; ++lane) {
        const float a = (node.min[axis][lane] - high) * pace;
        const float b = (node.max[axis][lane] - low) * pace;
        enter[lane] = std::max(enter[lane], std::min(a, b));
        leave[lane] = std::min(leave[lane], std::max(a, b));
      }
    }
    for (std::size_t lane = 0; lane < width; ++lane)
      enter[lane] = enter[lane] <= leave[lane] ? enter[lane] : never;
    return enter;
  }

  const BrushTree& tree_;
  Box start_;
  Vec3 pace_;  ///< fraction of the way for each unit along an axis
  Sweep& sweep_;
  Until until_;
};

BrushTree::BrushTree(SolidList solids) : solids_(solids) {
  std::vector<Leaf> leaves;
  leaves.reserve(solids.size());
  for (SolidId id = 0; id < solids.size(); ++id)
    leaves.push_back({solids.bounds(id), static_cast<std::int32_t>(id)});
  const auto first_small = std::partition(leaves.begin(), leaves.end(), is_large);
  std::vector<Leaves> groups{{leaves.begin(), first_small}, {first_small, leaves.end()}};
  std::erase_if(groups, [](Leaves group) { return group.empty(); });
  Builder(*this).add_node(groups);
  nodes_.shrink_to_fit();
}

void BrushTree::offer_along(Sweep& sweep, Until until) const {
  Walk(*this, sweep, until).descend(root);
}

}  // namespace tallyho
