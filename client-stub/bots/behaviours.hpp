#pragma once

#include "client-stub/bots/wander.hpp"

namespace tallyho::client {

enum class BehaviourKind : std::uint8_t { wander };

constexpr auto names_of(BehaviourKind) { return std::to_array<std::string_view>({"wander"}); }

inline BehaviourMaker maker_of(BehaviourKind /*kind*/) { return wanderers(); }

}  // namespace tallyho::client
