#pragma once

#include "shared/bot_ai/perception.hpp"

namespace tallyho::client {

/// Above the soles. It is within a fox and a crouching player alike.
constexpr float aim_height = 24;

enum class Task : std::uint8_t { roam, fetch, deliver, let_go, revive, heal, take_pack, chase };

/// What a bot is going about, apart from shooting.
struct Errand {
  Task task = Task::roam;
  EntityId subject = no_entity;  ///< whom or what to go to
};

/// The most pressing errand. Only a `herder` goes far for a chicken; the rest fight.
Errand choose_errand(const Senses& senses, bool herder);

/// The enemy to shoot at, or for a `herder` a thieving fox; or no_entity.
EntityId choose_target(const Senses& senses, bool herder);

}  // namespace tallyho::client
