#include "server/game/player_table.hpp"

#include <algorithm>
#include <cassert>
#include <stdexcept>

namespace tallyho::game {

Player& PlayerTable::add(Slot slot) {
  if (slot >= max_slots || find(slot) != nullptr) {
    throw std::invalid_argument("slot " + std::to_string(slot) + " is not free");
  }
  players_.insert(
      std::ranges::lower_bound(players_, slot, {}, &Player::slot),
      {.standing = {.slot = slot}, .serial = ++joins_, .generation = ++generations_[slot]});
  renumber();
  return (*this)[slot];
}

void PlayerTable::remove(Slot slot) {
  std::erase_if(players_, [slot](const Player& player) { return player.slot() == slot; });
  renumber();
}

void PlayerTable::assign(const std::vector<Player>& players, std::uint64_t joins) {
  assert(std::ranges::is_sorted(players, {}, &Player::slot));
  players_ = players;
  joins_ = joins;
  renumber();
}

Player* PlayerTable::find(Slot slot) {
  return slot < max_slots && indices_[slot] != 0 ? &(*this)[slot] : nullptr;
}

Player* PlayerTable::find(PlayerRef ref) {
  Player* player = find(ref.slot);
  return player != nullptr && player->serial == ref.serial ? player : nullptr;
}

void PlayerTable::renumber() {
  indices_.fill(0);
  std::uint16_t index = 0;
  for (const Player& player : players_) indices_[player.slot()] = ++index;
}

}  // namespace tallyho::game
