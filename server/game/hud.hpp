// What a match's scripts show on players' screens.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "shared/sim/match/hud.hpp"

namespace tallyho::game {

class Mode;

struct HudEntry {
  HudItem item;
  // Who is shown it. With neither, everybody is.
  EntityId player = no_entity;
  std::optional<Team> team;

  const Mode* owner = nullptr;
  std::string key;  ///< the owner's name for it

  bool is_for(const Standing& reader) const {
    return (player == no_entity || player == reader.slot) &&
           team.value_or(reader.team) == reader.team;
  }
};

class Hud {
 public:
  /// Replaces the owner's entry of that key, or else takes the lowest free id. False when there is
  /// none.
  bool put(HudEntry entry) {
    auto place = std::ranges::find_if(entries_, [&](const HudEntry& other) {
      return other.owner == entry.owner && other.key == entry.key;
    });
    if (place == entries_.end()) {
      if (entries_.size() == max_hud_items) return false;
      HudId id = 0;
      while (id < entries_.size() && entries_[id].item.id == id) ++id;
      place = entries_.insert(entries_.begin() + id, {.item = {.id = id}});
    }
    entry.item.id = place->item.id;
    *place = std::move(entry);
    return true;
  }

  void remove_if(const auto& predicate) { std::erase_if(entries_, predicate); }

  /// Removes those that are for an entity that has gone, or on it.
  void forget(EntityId id) {
    remove_if(
        [id](const HudEntry& entry) { return entry.player == id || entry.item.entity == id; });
  }

  void move_zone(EntityId id, const Box& box) {
    for (HudEntry& entry : entries_) {
      if (entry.item.entity == id) entry.item.box = box;
    }
  }

  /// By id.
  std::span<const HudEntry> all() const { return entries_; }

 private:
  std::vector<HudEntry> entries_;
};

}  // namespace tallyho::game
