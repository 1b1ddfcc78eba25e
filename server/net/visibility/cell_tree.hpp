// Divides a level's open space into the cells between which visibility is worked out.
#pragma once

#include <span>
#include <vector>

#include "shared/sim/collision/world.hpp"

namespace tallyho::net {

using CellId = std::uint16_t;

constexpr CellId no_cell = 0xFFFF;

/// A k-d tree whose leaves are the cells. They are small where players go and large elsewhere, and
/// end at the walls that face along an axis, so that few have a part in two rooms. Cells that are
/// near each other mostly have numbers that are.
class CellTree {
 public:
  /// The time of a bake grows with the square of their number.
  static constexpr std::size_t max_cells = 2304;

  /// `floors` are around the ground that can be walked on. `walls` are solids beside the world's.
  CellTree(const World& world, std::span<const Box> floors, std::span<const Brush> walls);

  std::size_t size() const { return cells_.size(); }
  const Box& bounds() const { return bounds_; }
  const Box& bounds(CellId cell) const { return cells_[cell]; }

  /// `no_cell` outside the bounds, and where all is solid.
  CellId cell_at(Vec3 point) const;

  struct Crossing {
    CellId cell = 0;
    RaySpan span;
  };

  /// Writes over `crossings` with the cells along a segment that is within the bounds, in order.
  void trace(Vec3 from, Vec3 to, std::vector<Crossing>& crossings) const;

 private:
  /// A node's number, or the complement of a cell's.
  using Child = std::int32_t;

  struct Node {
    float split = 0;
    int axis = 0;
    std::array<Child, 2> children{};  ///< below the split, and above it
  };
  class Builder;

  Box bounds_;
  Child root_ = ~Child{no_cell};
  std::vector<Node> nodes_;
  std::vector<Box> cells_;
};

}  // namespace tallyho::net
