#pragma once

#include <array>
#include <cstdint>

#include "protocol/codec/reason.hpp"

namespace tallyho::net {

/// Why a datagram or a packet was dropped.
enum class Rejection : std::uint8_t {
  junk,       ///< not well-formed ENet, or not from a connection
  oversized,  ///< too long, or a fragment
  over_rate,
  forged,  ///< it failed authentication, as a truncated one does
  replayed,
  malformed,  ///< authentic, but not a valid message
};

constexpr auto names_of(Rejection) {
  return std::to_array<std::string_view>(
      {"junk", "oversized", "over_rate", "forged", "replayed", "malformed"});
}

/// Totals since the server started.
struct NetStats {
  std::array<std::uint64_t, count_of<Rejection>> rejected{};
  std::array<std::uint64_t, count_of<protocol::Reason>> goodbyes{};
  std::uint64_t snapshots = 0;
  std::uint64_t inputs = 0;
  std::uint64_t missing_inputs = 0;

  void reject(Rejection why) { ++rejected[index_of(why)]; }
};

}  // namespace tallyho::net
