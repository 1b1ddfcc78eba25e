#pragma once

#include <string>
#include <vector>

#include "shared/sim/match/entity.hpp"

namespace tallyho {

/// Each line names the fields of Event that the type fills. Values go on the wire: add new ones at
/// the end.
enum class EventType : std::uint8_t {
  joined,             ///< actor, team, text: the name
  left,               ///< actor, team, text: the name
  team_changed,       ///< actor, team
  class_changed,      ///< actor, value: PlayerClass
  spawned,            ///< actor, position
  chat,               ///< actor (no_entity for the server), text
  team_chat,          ///< actor, team, text
  phase_changed,      ///< value: Phase, team: the winner (spectator for a draw or none yet)
  ability,            ///< actor, value: Ability
  teleported,         ///< actor, position
  damaged,            ///< actor (no_entity for the world), target, value: health lost
  killed,             ///< actor (no_entity for the world), target, position
  grenade_thrown,     ///< actor, target: the grenade, position, velocity
  grenade_exploded,   ///< actor, target: the grenade, position
  pack_thrown,        ///< actor, target: the pack, position, velocity
  pack_taken,         ///< actor: the receiver, target: the pack, value: health gained
  pack_credited,      ///< actor: the thrower, target: the receiver, value: score gained, 0 or 1
  revived,            ///< actor, target
  scored,             ///< actor, team, value: score gained
  xp_gained,          ///< actor, value: First Aid XP gained
  level_up,           ///< actor, value: the new level
  picked_up,          ///< actor, target: the animal
  put_down,           ///< actor, target: the animal
  chicken_delivered,  ///< actor, target: the chicken, team
  chicken_caught,     ///< actor: the fox, target: the chicken
  chicken_lost,       ///< actor: the fox, target: the chicken
};

constexpr auto names_of(EventType) {
  return std::to_array<std::string_view>({"joined",         "left",
                                          "team_changed",   "class_changed",
                                          "spawned",        "chat",
                                          "team_chat",      "phase_changed",
                                          "ability",        "teleported",
                                          "damaged",        "killed",
                                          "grenade_thrown", "grenade_exploded",
                                          "pack_thrown",    "pack_taken",
                                          "pack_credited",  "revived",
                                          "scored",         "xp_gained",
                                          "level_up",       "picked_up",
                                          "put_down",       "chicken_delivered",
                                          "chicken_caught", "chicken_lost"});
}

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
};

using Events = std::vector<Event>;

}  // namespace tallyho
