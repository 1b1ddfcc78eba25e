// The level and the commands of a recording: what it takes, besides the steps, to play it again.
#pragma once

#include "server/level/level.hpp"
#include "server/record/records.hpp"

namespace tallyho::record {

/// Any command but a step. A ChangeArena loses its arena and its ruleset.
Bytes store_command(const game::MatchCommand& command);

/// `level` is from before anything was placed in it, and `geometry` stands for its own.
Bytes store_level(const level::Level& level, const Geometry& geometry);

// These two take a format version, and throw InputError with the cause.

game::MatchCommand restore_command(ByteView bytes, std::uint32_t version);

/// Also refuses more than a level file could have held.
level::Level restore_level(ByteView bytes, std::uint32_t version);

/// A level whose solids and hurt volumes are still in their packages.
struct PackedLevel {
  level::Level level;
  ByteView geometry;
  ByteView hazards;
};

}  // namespace tallyho::record
