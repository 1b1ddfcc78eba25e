#pragma once

#include <chrono>
#include <cstdint>

namespace tallyho::store {

/// Seconds since 1970.
using UnixTime = std::int64_t;

inline UnixTime unix_now() {
  return std::chrono::system_clock::to_time_t(std::chrono::system_clock::now());
}

}  // namespace tallyho::store
