#include "server/game/player_table.hpp"

#include <algorithm>
#include <stdexcept>

namespace tallyho::game {

Player& Roster::add(Slot slot) {
  if (slot >= max_slots || find(slot) != nullptr) {
    throw std::invalid_argument("slot " + std::to_string(slot) + " is not free");
  }
  players_.insert(
      std::ranges::lower_bound(players_, slot, {}, &Player::slot),
      {.standing = {.slot = slot}, .serial = ++joins_, .generation = ++generations_[slot]});
  renumber();
  return (*this)[slot];
}

void Roster::remove(Slot slot) {
  std::erase_if(players_, [slot](const Player& player) { return player.slot() == slot; });
  renumber();
}

void Roster::assign(const std::vector<Player>& players, std::uint64_t joins) {
  players_ = players;
  joins_ = joins;
  renumber();
}

Player* Roster::find(Slot slot) {
  return slot < max_slots && places_[slot] != 0 ? &(*this)[slot] : nullptr;
}

Player* Roster::find(PlayerRef ref) {
  Player* player = find(ref.slot);
  return player != nullptr && player->serial == ref.serial ? player : nullptr;
}

void Roster::renumber() {
  places_.fill(0);
  std::uint16_t place = 0;
  for (const Player& player : players_) places_[player.slot()] = ++place;
}

}  // namespace tallyho::game
