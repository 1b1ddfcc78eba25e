// Reads the records of format version 1, which the first release wrote. Each function throws
// InputError with the cause.
#pragma once

#include "server/record/format/replay_data.hpp"

namespace tallyho::record::version_1 {

/// Takes the first record off a block. Its bytes, if it has any, point into the block.
Record take_record(ByteView& block);

game::MatchCommand read_command(ByteView bytes);
PackedLevel read_level(ByteView bytes);

}  // namespace tallyho::record::version_1
