// A bounding volume hierarchy over a list of solids.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "shared/sim/collision/clip.hpp"
#include "shared/util/prefetch.hpp"

namespace tallyho {

/// The broadphase: which solids lie about a box or along a sweep.
///
/// It is packed four boxes to a node in one array, because a server's caches are cold at each tick.
/// The walks keep their place on the call stack, so threads may share a tree.
class BrushTree {
 public:
  explicit BrushTree(SolidList solids);

  const SolidList& solids() const { return solids_; }

  /// Whether `test` holds for the id of any solid about `region`. It stops at the first.
  template <typename Test>
  bool any_about(const Box& region, Effort& effort, const Test& test) const {
    return any_under(root, region, effort, test);
  }

  enum class Until { first_is_known, any_is_met };

  /// Offers `sweep` the solids along its way, nearer ones first, until no other could matter.
  void offer_along(Sweep& sweep, Until until) const;

 private:
  static constexpr std::size_t width = 4;
  using Lanes = std::array<float, width>;

  /// A node's number, or the complement of a solid's.
  using Child = std::int32_t;
  static constexpr Child root = 0;
  static SolidId solid_of(Child leaf) { return static_cast<SolidId>(~leaf); }

  /// The boxes are stored by axis, so that the compiler can test all four at once. An unused lane
  /// holds a box far outside the world.
  struct alignas(64) Node {
    std::array<Lanes, 3> min;
    std::array<Lanes, 3> max;
    std::array<Child, width> children;

    /// Positive for each box that `region` does not reach.
    Lanes gaps_to(const Box& region) const {
      Lanes gaps;
      for (std::size_t lane = 0; lane < width; ++lane) {
        const auto gap = [&](int axis) {
          return std::max(min[axis][lane] - region.max[axis], region.min[axis] - max[axis][lane]);
        };
        gaps[lane] = std::max(std::max(gap(0), gap(1)), gap(2));
      }
      return gaps;
    }
  };
  class Builder;
  class Walk;

  /// Level by level, so that the memory of a whole level is on its way at once.
  template <typename Test>
  bool any_under(Child top, const Box& region, Effort& effort, const Test& test) const {
    std::array<Child, 128> queue;
    std::size_t end = 0;
    queue[end++] = top;
    for (std::size_t next = 0; next < end; ++next) {
      const Child child = queue[next];
      if (child >= 0 && end + width <= queue.size()) {
        effort += width;
        end += list_children(nodes_[child], region, &queue[end]);
      } else if (child < 0 ? test(solid_of(child)) : any_under(child, region, effort, test)) {
        return true;
      }
    }
    return false;
  }

  /// Those that `region` reaches, and their count. `out` has room for all.
  std::size_t list_children(const Node& node, const Box& region, Child* out) const {
    const Lanes gaps = node.gaps_to(region);
    std::size_t count = 0;
    // With no branch, which would be guessed wrong half the time.
    for (std::size_t lane = 0; lane < width; ++lane) {
      out[count] = node.children[lane];
      count += gaps[lane] <= 0 ? 1 : 0;
    }
    for (const Child child : std::span(out, count)) prefetch_child(child);
    return count;
  }

  void prefetch_child(Child child) const {
    child < 0 ? solids_.prefetch(solid_of(child)) : prefetch(nodes_[child]);
  }

  SolidList solids_;
  std::vector<Node> nodes_;
};

}  // namespace tallyho
