#pragma once

#include "client-stub/tools/bots/behaviour.hpp"

namespace tallyho::client {

/// Bots that play the game: they carry chickens home, fight, and as medics heal and revive.
BehaviourMaker players();

}  // namespace tallyho::client
