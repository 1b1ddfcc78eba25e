// A spatial hash of the animals.
#pragma once

#include <algorithm>
#include <bit>
#include <cassert>
#include <cstdint>
#include <vector>

#include "shared/sim/match/entity.hpp"

namespace tallyho::game {

/// Finds the animals near a point. It is a hash of square cells, kept up to date move by move, so
/// an animal that stands still costs nothing.
class CrowdGrid {
 public:
  explicit CrowdGrid(std::size_t animals)
      : heads_(std::bit_ceil(2 * std::max(animals, fewest) + 1), no_entity),
        members_(first_object_id) {}

  /// Adds the animal, or moves it.
  void put(EntityId id, Vec3 position) {
    assert(id < first_object_id && is_finite(position));
    Member& member = members_[id];
    const Cell cell{cell_of(position.x), cell_of(position.y)};
    if (member.present && member.cell == cell) return;
    remove(id);
    EntityId& head = heads_[bucket_of(cell)];
    member = {.cell = cell, .next = head, .present = true};
    if (head != no_entity) members_[head].previous = id;
    head = id;
  }

  void remove(EntityId id) {
    Member& member = members_[id];
    if (!member.present) return;
    member.present = false;
    if (member.next != no_entity) members_[member.next].previous = member.previous;
    (member.previous == no_entity ? heads_[bucket_of(member.cell)]
                                  : members_[member.previous].next) = member.next;
  }

  /// Visits all within `radius` horizontally, and some beyond, until `visit(id)` returns false.
  template <typename Visit>
  void visit_near(Vec3 centre, float radius, Visit visit) const {
    const Cell low{cell_of(centre.x - radius), cell_of(centre.y - radius)};
    const Cell high{cell_of(centre.x + radius), cell_of(centre.y + radius)};
    for (Cell cell = low; cell.y <= high.y; ++cell.y) {
      for (cell.x = low.x; cell.x <= high.x; ++cell.x) {
        for (EntityId id = heads_[bucket_of(cell)]; id != no_entity; id = members_[id].next) {
          if (members_[id].cell == cell && !visit(id)) return;
        }
      }
    }
  }

 private:
  /// A script may add animals to a match that began with none.
  static constexpr std::size_t fewest = 64;

  struct Cell {
    std::int16_t x = 0;
    std::int16_t y = 0;

    friend bool operator==(Cell, Cell) = default;
  };

  struct Member {
    Cell cell;
    EntityId previous = no_entity;
    EntityId next = no_entity;
    bool present = false;
  };

  static std::int16_t cell_of(float coordinate) {
    constexpr float cell_width = 40;
    constexpr float last_cell = 8192;
    // Counting from far outside the world makes truncation round down.
    return static_cast<std::int16_t>(
        std::clamp(coordinate / cell_width + last_cell / 2, 0.0F, last_cell));
  }

  std::size_t bucket_of(Cell cell) const {
    constexpr int row_stride = 181;
    return static_cast<std::size_t>(cell.x + cell.y * row_stride) & (heads_.size() - 1);
  }

  std::vector<EntityId> heads_;
  std::vector<Member> members_;  ///< by id
};

}  // namespace tallyho::game
