// A level's potentially visible set: which of its cells can be seen from which.
#pragma once

#include <atomic>
#include <stop_token>
#include <thread>

#include "server/game/arena.hpp"
#include "server/net/visibility/cell_tree.hpp"

namespace tallyho::net {

/// A bit for each cell, in words.
using CellWord = std::uint64_t;
using CellBits = std::vector<CellWord>;

constexpr std::size_t cells_per_word = 64;

inline bool contains(std::span<const CellWord> bits, CellId cell) {
  return (bits[cell / cells_per_word] >> cell % cells_per_word & 1) != 0;
}

/// A few cells that are near each other, as the words of CellBits that they are in.
class CellGroup {
 public:
  void assign(std::span<const CellId> cells);

  bool meets(std::span<const CellWord> bits) const {
    CellWord common = 0;
    for (const Word word : words_) common |= bits[word.index] & word.bits;
    return common != 0;
  }
  void add_to(std::span<CellWord> bits) const {
    for (const Word word : words_) bits[word.index] |= word.bits;
  }

 private:
  struct Word {
    CellWord bits = 0;
    std::size_t index = 0;
  };

  std::vector<Word> words_;
};

/// It is baked from the collision solids alone, and so suits every level format. Lines are cast
/// through the level, and all the cells on one unbroken line see each other. A view through a gap
/// that no line has found is missed, so its users ask about all the cells around a player, and
/// check with rays of their own. It never changes, so threads may share it.
class VisibilitySet {
 public:
  /// An actuator whose movers are doors, and hide what is behind them while it is at rest.
  struct Door {
    ActuatorId actuator = 0;
    std::vector<Box> triggers;  ///< from which a player can open it
    CellBits in_view;           ///< the cells on any line through it
  };

  /// Takes a second or two. It is of no use if it has been stopped.
  explicit VisibilitySet(const game::Arena& arena, const std::stop_token& stop = {});

  const CellTree& cells() const { return cells_; }
  std::size_t words() const { return words_; }

  /// With every door shut.
  std::span<const CellWord> seen_from(CellId cell) const {
    return std::span(rows_).subspan(cell * words_, words_);
  }
  std::span<const Door> doors() const { return doors_; }

  /// Adds to `found` the cells that can be reached from `start` without leaving `box`, through
  /// doors too. False when that is not known.
  bool flood(Vec3 start, const Box& box, std::vector<CellId>& found) const;

 private:
  class Baker;

  CellTree cells_;
  std::size_t words_;
  CellBits rows_;
  std::vector<Door> doors_;
  /// Those of a cell are from its entry in `first_neighbour_` to the next cell's.
  std::vector<CellId> neighbours_;
  std::vector<std::uint32_t> first_neighbour_;
};

/// Bakes a VisibilitySet on a thread of its own, so that neither a start nor a tick waits for it.
class VisibilityBake {
 public:
  explicit VisibilityBake(std::shared_ptr<const game::Arena> arena);

  /// Null until it is done, and for good if there was no thread or memory for it.
  const VisibilitySet* result() const { return result_.load(std::memory_order_acquire); }
  void wait();

 private:
  std::optional<VisibilitySet> set_;
  std::atomic<const VisibilitySet*> result_ = nullptr;
  std::jthread thread_;
};

using SharedVisibility = std::shared_ptr<const VisibilityBake>;

}  // namespace tallyho::net
