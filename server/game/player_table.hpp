// Storage for a match's players.
#pragma once

#include <array>
#include <cassert>
#include <span>
#include <vector>

#include "server/game/player.hpp"

namespace tallyho::game {

/// The players of a match, kept by slot and side by side in memory.
class PlayerTable {
 public:
  /// `slot` must be free. Adding or removing a player moves the others.
  Player& add(Slot slot);
  void remove(Slot slot);

  /// Replaces everybody. `players` must be by slot, and `joins` no less than any of their serials.
  void assign(const std::vector<Player>& players, std::uint64_t joins);
  std::uint64_t joins() const { return joins_; }

  /// Null when there is no such player.
  Player* find(Slot slot);
  Player* find(PlayerRef ref);

  /// The slot must be taken.
  Player& operator[](int slot) {
    assert(slot >= 0 && slot < max_slots && indices_[slot] != 0);
    return players_[indices_[slot] - 1];
  }

  std::span<Player> all() { return players_; }
  std::span<const Player> all() const { return players_; }

 private:
  void renumber();

  std::vector<Player> players_;
  std::array<std::uint16_t, max_slots> indices_{};  ///< in `players_`, from 1; 0 for a free slot
  std::array<std::uint8_t, max_slots> generations_{};
  std::uint64_t joins_ = 0;
};

}  // namespace tallyho::game
