#pragma once

#include "server/game/arena.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::record {

/// The level that `arena` was prepared from.
Bytes store_level(const game::Arena& arena);

/// Throws InputError when it is damaged, or beyond what a level file could have held.
level::Level restore_level(ByteView bytes);

}  // namespace tallyho::record
