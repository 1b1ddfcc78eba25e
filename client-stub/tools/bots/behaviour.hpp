// The behaviours that load-test bots can have.
#pragma once

#include <functional>
#include <memory>

#include "client-stub/library/client.hpp"

namespace tallyho::client {

/// What drives a bot. It knows only what its client knows.
class Behaviour {
 public:
  virtual ~Behaviour() = default;

  /// Once for each tick, while the client is playing.
  virtual Input next_input(const Client& client) = 0;
};

/// Makes the minds of one swarm, which all run on one thread and may share what they work out.
using BehaviourMaker = std::function<std::unique_ptr<Behaviour>(std::uint64_t seed)>;

/// Bots that run, turn, jump and fire now and then, at no target.
BehaviourMaker wanderers();

/// Bots that play the game: they carry chickens home, fight, and as medics heal and revive.
BehaviourMaker players();

enum class BehaviourKind : std::uint8_t { wander, play };

constexpr auto names_of(BehaviourKind) {
  return std::to_array<std::string_view>({"wander", "play"});
}

inline BehaviourMaker maker_of(BehaviourKind kind) {
  return kind == BehaviourKind::play ? players() : wanderers();
}

}  // namespace tallyho::client
