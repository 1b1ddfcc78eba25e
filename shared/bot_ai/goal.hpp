// Chooses what a bot does next.
#pragma once

#include "shared/bot_ai/perception.hpp"

namespace tallyho::bot_ai {

/// Above the soles. It is within a fox and a crouching player alike.
constexpr float aim_height = 24;

enum class Task : std::uint8_t {
  roam,
  fetch,
  deliver,
  let_go,
  revive,
  heal,
  pick_up,  ///< a pack or an item
  chase,
  objective,
};

/// What a bot is going about, apart from shooting.
struct Goal {
  Task task = Task::roam;
  EntityId subject = no_entity;  ///< whom or what to go to

  friend bool operator==(const Goal&, const Goal&) = default;
};

/// The most pressing goal. Only a `herder` goes far for a chicken; the rest fight. It is none
/// whose subject is `given_up`, and it keeps to the `present` chicken unless another is far nearer.
Goal choose_goal(const Perception& perception, bool herder, const Goal& present,
                 std::span<const EntityId> given_up);

/// The enemy to shoot at, or for a `herder` a thieving fox, in sight and `range`; or no_entity.
EntityId choose_target(const Perception& perception, bool herder, float range);

/// Of those that it carries, the one that does the most harm at that distance.
Weapon choose_weapon(const Perception& perception, float range);

}  // namespace tallyho::bot_ai
