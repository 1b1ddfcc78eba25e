// What the rest of the server may know of sessions.
#pragma once

#include "protocol/transport/transport.hpp"
#include "shared/sim/match/match_info.hpp"

namespace tallyho::net {

/// A reading of one session. Its text is good until the session ends.
struct SessionInfo {
  Slot slot = 0;
  Address address;
  std::string_view account;
  std::string_view name;
  bool muted = false;
  bool playing = false;  ///< it has the level, and is sent snapshots
  protocol::RoundTrip round_trip;
  float loss = 0;  ///< the share of recent snapshots that it missed
  std::size_t backlog_bytes = 0;
};

struct ConnectionEvent {
  enum class Kind : std::uint8_t {
    admitted,
    refused,  ///< after its hello
    failed,   ///< before its hello
    ended,    ///< after it was admitted
  };

  Kind kind = Kind::admitted;
  Address address;
  std::string name;
  std::string account;  ///< empty unless it was admitted
  Slot slot = 0;
  protocol::Reason reason = protocol::Reason::left;
  std::optional<Standing> standing;  ///< with which one who had joined has left
};

}  // namespace tallyho::net
