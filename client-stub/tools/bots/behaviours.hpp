#pragma once

#include "client-stub/tools/bots/play.hpp"
#include "client-stub/tools/bots/wander.hpp"

namespace tallyho::client {

enum class BehaviourKind : std::uint8_t { wander, play };

constexpr auto names_of(BehaviourKind) {
  return std::to_array<std::string_view>({"wander", "play"});
}

inline BehaviourMaker maker_of(BehaviourKind kind) {
  return kind == BehaviourKind::play ? players() : wanderers();
}

}  // namespace tallyho::client
