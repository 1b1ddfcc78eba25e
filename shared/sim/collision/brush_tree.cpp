#include "shared/sim/collision/brush_tree.hpp"

#include <utility>

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "shared/sim/math/random.hpp"

namespace tallyho {
namespace {

/// Far more than the tree's float arithmetic can be out by, so that it never hides a brush.
constexpr float tree_padding = 0.25F;
constexpr float outside_the_world = 1e9F;
constexpr int most_leaves_paired_by_size = 16;

/// btDbvt splits by centres, so one floor among small brushes would swell every box above it.
/// Brushes longer than this get a tree of their own.
constexpr float large_brush = 256;

btDbvtVolume to_volume(const Box& box) {
  return btDbvtVolume::FromMM({box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z});
}

bool is_large(const Brush& brush) {
  const Vec3 size = brush.bounds.size();
  return std::max({size.x, size.y, size.z}) > large_brush;
}

const Brush& brush_of(const btDbvtNode& leaf) { return *static_cast<const Brush*>(leaf.data); }

void fit_boxes(btDbvtNode& node) {
  if (node.isleaf()) {
    node.volume = to_volume(brush_of(node).bounds.grown(tree_padding));
    return;
  }
  for (btDbvtNode* child : node.childs) fit_boxes(*child);
  Merge(node.childs[0]->volume, node.childs[1]->volume, node.volume);
}

/// btDbvt takes quadratic time, and as much stack, to insert boxes that come in rows or to split
/// boxes that nest. So each leaf goes in at a random place, the tree is built anew from the
/// brushes' centres, which halve at each level, and only then does it get its true boxes.
void grow(btDbvt& tree, std::span<const Brush> brushes, bool large) {
  Random random(1);
  std::vector<btDbvtNode*> leaves;
  for (const Brush& brush : brushes) {
    if (is_large(brush) != large) continue;
    const Vec3 place{random.between(0, 1), random.between(0, 1), random.between(0, 1)};
    leaves.push_back(tree.insert(to_volume({place, place}), const_cast<Brush*>(&brush)));
  }
  for (btDbvtNode* leaf : leaves) {
    const Vec3 centre = brush_of(*leaf).bounds.centre();
    leaf->volume = to_volume({centre, centre});
  }
  tree.optimizeTopDown(most_leaves_paired_by_size);
  if (!tree.empty()) fit_boxes(*tree.m_root);
}

/// Replaces the largest of `subtrees` with its two halves; false when all are leaves.
bool open_largest(std::vector<const btDbvtNode*>& subtrees) {
  const auto surface = [](const btDbvtNode* node) {
    const btVector3 size = node->volume.Lengths();
    return node->isleaf() ? -1 : size.x() * size.y() + size.y() * size.z() + size.z() * size.x();
  };
  const auto largest = std::ranges::max_element(subtrees, {}, surface);
  if (largest == subtrees.end() || (*largest)->isleaf()) return false;
  const btDbvtNode* opened = *largest;
  *largest = opened->childs[0];
  subtrees.push_back(opened->childs[1]);
  return true;
}

}  // namespace

class BrushTree::Packer {
 public:
  explicit Packer(BrushTree& tree) : tree_(tree) {}

  Child pack(std::vector<const btDbvtNode*> subtrees) {
    while (subtrees.size() < width && open_largest(subtrees)) {
    }
    const auto number = static_cast<Child>(tree_.nodes_.size());
    tree_.nodes_.emplace_back();
    Node node{};
    for (std::size_t lane = 0; lane < width; ++lane) {
      const btDbvtNode* subtree = lane < subtrees.size() ? subtrees[lane] : nullptr;
      for (const int axis : {0, 1, 2}) {
        node.min[axis][lane] =
            subtree != nullptr ? subtree->volume.Mins()[axis] : outside_the_world;
        node.max[axis][lane] =
            subtree != nullptr ? subtree->volume.Maxs()[axis] : outside_the_world;
      }
      if (subtree != nullptr) node.children[lane] = child_for(*subtree);
    }
    tree_.nodes_[number] = node;
    return number;
  }

 private:
  Child child_for(const btDbvtNode& subtree) {
    if (subtree.isinternal()) return pack({&subtree});
    return ~static_cast<Child>(&brush_of(subtree) - tree_.brushes_.data());
  }

  BrushTree& tree_;
};

class BrushTree::Walk {
 public:
  Walk(const BrushTree& tree, const Box& start, Vec3 motion, Sweep& sweep, Until until)
      : tree_(tree), start_(start), sweep_(sweep), until_(until) {
    for (const int axis : {0, 1, 2}) {
      // Finite even with no motion, because infinity times zero is not a number.
      pace_[axis] = std::abs(motion[axis]) > 1e-12F ? 1 / motion[axis] : 1e12F;
    }
  }

  void descend(Child child) {
    if (child < 0) return sweep_.offer(tree_.brushes_[~child]);
    const Node& node = tree_.nodes_[child];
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

BrushTree::BrushTree(std::span<const Brush> brushes) : brushes_(brushes) {
  btDbvt large;
  btDbvt small;
  grow(large, brushes, true);
  grow(small, brushes, false);
  std::vector<const btDbvtNode*> roots{large.m_root, small.m_root};
  std::erase(roots, nullptr);
  Packer(*this).pack(roots);
  nodes_.shrink_to_fit();
}

void BrushTree::offer_along(const Box& start, Vec3 motion, Sweep& sweep, Until until) const {
  Walk(*this, start, motion, sweep, until).descend(root);
}

}  // namespace tallyho
