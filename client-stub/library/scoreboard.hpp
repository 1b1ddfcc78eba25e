#pragma once

#include <map>

#include "protocol/codec/messages.hpp"

namespace tallyho::client {

struct Scoreboard {
  protocol::MatchStatus status;
  std::map<Slot, Standing> standings;

  void apply(const protocol::Bulletin& bulletin) {
    for (const Slot slot : bulletin.departed) standings.erase(slot);
    for (const Standing& standing : bulletin.standings) standings[standing.slot] = standing;
    status = bulletin.status.value_or(status);
  }
};

}  // namespace tallyho::client
