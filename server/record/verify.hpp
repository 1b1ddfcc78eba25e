// Replays a recording to check it, with the hash that this needs.
#pragma once

#include <cstdint>
#include <string>

#include "server/record/replay.hpp"

namespace tallyho::record {

/// Plays a recording again through this build's rules, and compares the states. Takes any bytes:
/// throws InputError with the cause when they are damaged or over a limit.
VerifyResult verify(ByteView file);

/// The version, and the start of the running program's SHA-256: "0.1.0+3fa9c1d2e07b".
std::string build_name();

/// Whether nobody is there, or only bots that are yet to start. Few such ticks are hashed.
bool is_idle(const game::Match& match);

/// Of every bit of the players, and of the scores, the phase and all that is in the world.
std::uint32_t state_hash(const game::Match& match);

}  // namespace tallyho::record
