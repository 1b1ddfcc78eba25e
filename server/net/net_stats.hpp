// The network's counters, for metrics and the log.
#pragma once

#include <array>
#include <cstdint>

#include "protocol/transport/transport.hpp"

namespace tallyho::net {

using protocol::Rejection;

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
