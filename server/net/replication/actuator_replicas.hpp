// Tells each client of the changes to a level's actuators, until it has acknowledged them.
#pragma once

#include "protocol/codec/snapshot.hpp"
#include "server/net/replication/acks.hpp"

namespace tallyho::net {

/// The part that is the same for every client: a version for each change.
class ActuatorReplicas {
 public:
  struct Replica {
    ActuatorState state;
    Version version = 0;
    bool has_changed = false;  ///< since the level began, which is how a client starts
  };

  /// `at_start` is as the level begins.
  void reset(const Movers& at_start);
  void update(const Movers& movers);

  std::span<const Replica> all() const { return replicas_; }
  /// Moves when any version does.
  std::uint32_t revision() const { return revision_; }

 private:
  std::vector<Replica> replicas_;
  std::uint32_t revision_ = 0;
};

/// What one client is known to hold of them.
class ActuatorView {
 public:
  /// Whether one snapshot can hold all that the client may lack.
  bool fits(const ActuatorReplicas& replicas, const SnapshotLog& log);

  /// Adds those to the log's newest snapshot, taking turns when they do not all fit.
  void write(const ActuatorReplicas& replicas, const SnapshotLog& log,
             protocol::SnapshotWriter& out);

 private:
  bool lacks(const ActuatorReplicas& replicas, std::size_t id, const SnapshotLog& log);

  std::vector<AckedVersion> known_;
  std::uint32_t settled_revision_ = 0;  ///< at which it lacked none
  std::size_t cursor_ = 0;
};

}  // namespace tallyho::net
