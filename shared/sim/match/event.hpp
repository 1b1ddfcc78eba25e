// Events. The schema says which fields each type fills.
#pragma once

#include <string>
#include <vector>

#include "shared/sim/match/entity.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho {

/// Something that happened in a match. The network, the log, the store and the metrics each read
/// the same array of these after the tick.
struct Event {
  EventType type = EventType::joined;
  EntityId actor = no_entity;
  EntityId target = no_entity;
  Team team = Team::spectator;
  int value = 0;
  Vec3 position;
  Vec3 velocity;
  std::string text;
  Tick tick = 0;  ///< the last that had begun when it happened; the match fills it in
  Weapon weapon = Weapon::none;
  Skill skill = {};
};

using Events = std::vector<Event>;

}  // namespace tallyho
