// What a recording may hold. The recorder stays within these, and the reader refuses more.
#pragma once

#include <cstddef>
#include <cstdint>

namespace tallyho::record {

constexpr std::size_t max_file_bytes = std::size_t{1} << 30;

/// Unpacked. The first block needs the room, for the level.
constexpr std::size_t max_block_bytes = std::size_t{48} << 20;

constexpr std::size_t max_list_items = 65536;
constexpr std::size_t max_text_bytes = 8192;

/// A server that nobody joins stays in warm-up, so one match can last for days.
constexpr std::int64_t max_match_days = 31;
constexpr std::int64_t max_match_seconds = max_match_days * 24 * 3600;

}  // namespace tallyho::record
