// How many bytes each of a client's snapshots may take.
#pragma once

#include "server/net/replication/acks.hpp"

namespace tallyho::net {

/// A token bucket for all that a client is sent, whose rate falls when the link is congested.
///
/// A link that is sent too much queues it, and acknowledgements then take longer than the least
/// that they have lately taken. The rate is cut until they no longer do, and then grows back. All
/// times are in snapshots.
class ByteBudget {
 public:
  ByteBudget(int max_bytes_per_second, int snapshot_rate);

  /// Once for each snapshot. `bytes_sent` is the link's total so far.
  void update(std::uint64_t bytes_sent, SnapshotLog& log);

  /// For the next snapshot's message. It may be less than any takes.
  std::size_t allowance() const;
  /// The share of its rate that has lately been used.
  float load() const { return mean_spent_ / rate_; }

 private:
  void end_window(SnapshotLog& log);

  int snapshot_rate_;
  // In bytes for each snapshot.
  float least_rate_;
  float most_rate_;
  float rate_;
  float recovered_rate_ = 0;

  float tokens_ = 0;
  float mean_spent_ = 0;
  std::optional<std::uint64_t> bytes_sent_;

  int window_age_ = 0;
  float window_bytes_ = 0;
  int last_delay_ = 0;
  float jitter_ = 0.5F;
  bool was_clear_ = true;  ///< of congestion, at some time since the last cut
  std::int64_t windows_since_cut_ = 0;
  int wait_ = 0;  ///< until the last cut can have shown

  /// The least delay in the present period, and in the one before.
  std::array<int, 2> least_delays_{INT32_MAX, INT32_MAX};
  int period_age_ = 0;
};

}  // namespace tallyho::net
