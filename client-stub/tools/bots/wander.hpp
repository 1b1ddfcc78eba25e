#pragma once

#include "client-stub/tools/bots/behaviour.hpp"

namespace tallyho::client {

/// Bots that run, turn, jump and fire now and then, at no target.
BehaviourMaker wanderers();

}  // namespace tallyho::client
