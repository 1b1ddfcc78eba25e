#include "shared/collision/world.hpp"

#include <algorithm>
#include <utility>

#include <BulletCollision/BroadphaseCollision/btDbvt.h>

#include "shared/collision/clip.hpp"
#include "shared/math/random.hpp"

namespace tallyho {
namespace {

/// Far more than the tree's float arithmetic can be out by, so that it never hides a brush.
constexpr float tree_padding = 0.25F;

/// Up to this length it is quicker to look in the box around a sweep than to follow its segment.
constexpr float short_sweep = 48;

btDbvtVolume to_volume(const Box& box) {
  return btDbvtVolume::FromMM({box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z});
}

Box bounds_of_node(const btDbvtNode& node) {
  const btVector3& min = node.volume.Mins();
  const btVector3& max = node.volume.Maxs();
  return {{min.x(), min.y(), min.z()}, {max.x(), max.y(), max.z()}};
}

const Brush& brush_of_leaf(const btDbvtNode& leaf) { return *static_cast<const Brush*>(leaf.data); }

// The walks below keep their place on the call stack. Bullet's own keep it in the tree or on the
// heap, so they could neither be shared by threads nor run without allocating.

/// Whether `test` holds for any brush about `region`. It stops at the first.
template <typename Test>
bool any_brush_about(const btDbvtNode* node, const Box& region, const Test& test) {
  for (; node != nullptr && bounds_of_node(*node).overlaps(region); node = node->childs[1]) {
    if (node->isleaf()) return test(brush_of_leaf(*node));
    if (any_brush_about(node->childs[0], region, test)) return true;
  }
  return false;
}

/// Offers a sweep the brushes along its way, nearer ones first, until no other could matter.
class SegmentWalk {
 public:
  enum class Until { first_is_known, any_is_met };

  SegmentWalk(const Box& hull, Vec3 from, Vec3 to, Sweep& sweep, Until until)
      : start_(hull.moved(from)), sweep_(sweep), until_(until) {
    for (const int axis : {0, 1, 2}) {
      // Finite even with no motion, because infinity times zero is not a number.
      const float motion = to[axis] - from[axis];
      pace_[axis] = std::abs(motion) > 1e-12F ? 1 / motion : 1e12F;
    }
  }

  void descend(const btDbvtNode& node) {
    if (node.isleaf()) return sweep_.offer(brush_of_leaf(node));
    const float entries[] = {entry_to(*node.childs[0]), entry_to(*node.childs[1])};
    const int nearer = entries[1] < entries[0] ? 1 : 0;
    if (matters(entries[nearer])) descend(*node.childs[nearer]);
    if (matters(entries[1 - nearer])) descend(*node.childs[1 - nearer]);
  }

 private:
  static constexpr float never = 2;

  bool matters(float entry) const {
    return entry <= sweep_.horizon() && !(until_ == Until::any_is_met && sweep_.met_any());
  }

  /// The fraction of the way at which the hull enters the node's box.
  float entry_to(const btDbvtNode& node) const {
    const Box box = bounds_of_node(node);
    const Vec3 a = per_axis_fraction(box.min - start_.max);
    const Vec3 b = per_axis_fraction(box.max - start_.min);
    const float enter = std::max(std::max(std::min(a.x, b.x), std::min(a.y, b.y)),
                                 std::max(std::min(a.z, b.z), 0.0F));
    const float leave =
        std::min(std::min(std::max(a.x, b.x), std::max(a.y, b.y)), std::max(a.z, b.z));
    return enter <= leave ? enter : never;
  }

  Vec3 per_axis_fraction(Vec3 way) const {
    return {way.x * pace_.x, way.y * pace_.y, way.z * pace_.z};
  }

  Box start_;
  Vec3 pace_;  ///< fraction of the way for each unit along an axis
  Sweep& sweep_;
  Until until_;
};

}  // namespace

struct World::Tree : btDbvt {};

World::World(Geometry geometry) : geometry_(std::move(geometry)), tree_(std::make_unique<Tree>()) {
  // Inserting boxes that come in rows, or all alike, takes quadratic time. So each leaf goes in at
  // a random place and then gets its true box, and the tree is built anew from the leaves.
  Random random(1);
  std::vector<btDbvtNode*> leaves;
  leaves.reserve(geometry_.solids.size());
  for (Brush& brush : geometry_.solids) {
    const Vec3 place{random.between(0, 1), random.between(0, 1), random.between(0, 1)};
    leaves.push_back(tree_->insert(to_volume({place, place}), &brush));
  }
  for (btDbvtNode* leaf : leaves) {
    leaf->volume = to_volume(brush_of_leaf(*leaf).bounds.grown(tree_padding));
  }
  constexpr int most_leaves_paired_by_size = 16;
  tree_->optimizeTopDown(most_leaves_paired_by_size);
}

World::~World() = default;

Trace World::sweep(const Box& hull, Vec3 from, Vec3 to) const {
  Sweep sweep(hull, from, to);
  if (length_squared(to - from) < short_sweep * short_sweep) {
    any_brush_about(tree_->m_root, sweep.bounds(), [&sweep](const Brush& brush) {
      sweep.offer(brush);
      return false;
    });
  } else if (!tree_->empty()) {
    SegmentWalk(hull, from, to, sweep, SegmentWalk::Until::first_is_known).descend(*tree_->m_root);
  }
  return sweep.trace();
}

bool World::in_sight(Vec3 from, Vec3 to) const {
  if (tree_->empty()) return true;
  // With no margin, a point that lies on a surface can be seen.
  Sweep sweep({}, from, to, 0);
  SegmentWalk({}, from, to, sweep, SegmentWalk::Until::any_is_met).descend(*tree_->m_root);
  return !sweep.met_any();
}

bool World::is_solid(const Box& hull, Vec3 position) const {
  return any_brush_about(tree_->m_root, hull.moved(position),
                         [&](const Brush& brush) { return penetrates(brush, hull, position); });
}

std::optional<std::size_t> World::gather(const Box& region, std::span<const Brush*> found) const {
  std::size_t count = 0;
  const bool overflowed = any_brush_about(tree_->m_root, region, [&](const Brush& brush) {
    if (count == found.size()) return true;
    found[count++] = &brush;
    return false;
  });
  return overflowed ? std::nullopt : std::optional(count);
}

bool overlaps(const Brush& brush, const Box& box) {
  return brush.bounds.overlaps(box) && penetrates(brush, box, {});
}

}  // namespace tallyho
