// Chooses the entity updates for the plain snapshots of a client that takes no packed ones.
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
class PoseView {
 public:
  /// Adds to the log's newest snapshot what is due, as far as it fits.
  void write(const Replicas& replicas, const SnapshotLog& log, const Viewer& viewer,
             const ClientFog& fog, const Interest& interest, protocol::SnapshotWriter& out);

 private:
  using Pass = std::uint16_t;

  struct Known {
    AckedVersion status;
    AckedVersion pose;
    bool was_sent = false;  ///< ever, and so it may need removing
  };

  static void send_update(const Replica& replica, const SnapshotLog& log, Known& known, bool own,
                          protocol::SnapshotWriter& out);

  // By index in Replicas::all. `due_` is apart so that the search for what is due stays in cache.
  std::vector<Pass> due_;
  std::vector<Known> known_;
  EntitySet shown_;  ///< as of the last snapshot
  Pass pass_ = 0;
  std::size_t cursor_ = 0;  ///< how far the pass has got
  std::uint8_t viewer_warps_ = 0;
};

}  // namespace tallyho::net
