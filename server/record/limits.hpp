// What a recording may hold. The recorder stays within these, and the reader refuses more.
#pragma once

#include <cstddef>
#include <cstdint>

#include "shared/sim/collision/geometry.hpp"
#include "shared/util/error.hpp"

namespace tallyho::record {

/// Throws InputError with the cause.
inline void require(bool condition, const char* cause) {
  if (!condition) throw InputError(cause);
}

constexpr std::size_t max_file_bytes = std::size_t{1} << 30;

/// Unpacked. The first block needs the room, for the level.
constexpr std::size_t max_block_bytes = std::size_t{48} << 20;

constexpr std::size_t max_list_items = 65536;
constexpr std::size_t max_text_bytes = 8192;
/// Of the name of its build, as much is shown.
constexpr std::size_t max_build_bytes = 64;

/// Sums and products of numbers within these two cannot overflow.
inline float checked_number(float value) {
  require(std::abs(value) <= 4 * world_extent, "a number is out of range");
  return value;
}

inline std::int64_t checked_time(std::int64_t time) {
  require(time >= 0 && time <= std::int64_t{1} << 48, "a time is out of range");
  return time;
}

/// A server that nobody joins stays in warm-up, so one match can last for days.
constexpr std::int64_t max_match_days = 31;
constexpr std::int64_t max_match_seconds = max_match_days * 24 * 3600;

}  // namespace tallyho::record
