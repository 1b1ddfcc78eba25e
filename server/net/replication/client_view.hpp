// Chooses the entity updates for one client's snapshots.
#pragma once

#include "protocol/codec/snapshot.hpp"
#include "server/net/replication/acks.hpp"
#include "server/net/replication/interest.hpp"

namespace tallyho::net {

/// What one client has been told about each entity, and when each is next due.
///
/// Every entity has an interval, shorter the more it matters. A pass visits all that are due, and
/// is counted as one snapshot however many it takes to send. When not everything fits, all
/// intervals therefore stretch alike: each entity keeps its share, and none starves.
class ClientView {
 public:
  /// Adds to the log's newest snapshot what is due, as far as it fits.
  void write(const Replicas& replicas, const Viewer& viewer, const Interest& interest,
             protocol::SnapshotWriter& out);

  void prefetch() const;

  SnapshotLog& log() { return log_; }
  const SnapshotLog& log() const { return log_; }

 private:
  using Pass = std::uint16_t;

  struct Known {
    AckedVersion status;
    AckedVersion pose;
    std::uint16_t passes_until_test = 0;  ///< while it is taken to be in sight
  };

  void send_update(const Replica& replica, Known& known, bool own, protocol::SnapshotWriter& out);
  unsigned next_interval(const Replica& replica, Known& known, const Viewer& viewer,
                         const Interest& interest);

  SnapshotLog log_;
  // By index in Replicas::all. `due_` is apart so that the search for what is due stays in cache.
  std::vector<Pass> due_;
  std::vector<Known> known_;
  Pass pass_ = 0;
  std::size_t cursor_ = 0;  ///< how far the pass has got
  unsigned snapshots_in_pass_ = 0;
  unsigned snapshots_per_pass_ =
      1;  ///< how many snapshots the last pass took, rounded up to a power of two
  int occlusion_tests_left_ = 0;
  std::uint8_t viewer_warps_ = 0;
};

}  // namespace tallyho::net
