// What a match's scripts ask of the server that runs it. A replay has no server, and ignores them.
#pragma once

#include <string>
#include <variant>

#include "server/game/player.hpp"
#include "shared/sim/match/entity.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::game {
namespace request {

struct Log {
  std::string line;  ///< plain text
  bool is_failure = false;
};

struct Send {
  std::optional<PlayerRef> to;  ///< empty for everybody
  std::uint16_t kind = 0;
  Bytes data;
};

struct Kick {
  PlayerRef player;
  std::string reason;
  int ban_minutes = 0;
};

struct ChangeMap {
  std::string map;  ///< one of the ruleset's
};

}  // namespace request

using Request = std::variant<request::Log, request::Send, request::Kick, request::ChangeMap>;

}  // namespace tallyho::game
