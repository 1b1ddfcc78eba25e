// Replicates the state of the match: a snapshot for each client, in the encoding that it takes.
#pragma once

#include "server/net/net_settings.hpp"
#include "server/net/sessions/session.hpp"

namespace tallyho::net {

class Snapshots {
 public:
  /// Both must outlive it.
  Snapshots(const NetSettings& settings, const game::MatchView& match);

  /// After the match has changed its arena.
  void change_level();
  void set_visibility(SharedVisibility visibility) { fog_.set_visibility(std::move(visibility)); }

  /// True on `net.snapshot_rate` ticks of each second, as evenly spread as they can be.
  bool is_due() const;

  // On each such tick, these two in turn.

  /// Works out what each client is to be shown.
  void prepare(const Sessions& sessions);
  /// Returns how many were sent.
  std::size_t send(const Sessions& sessions);

  const Replicas& replicas() const { return replicas_; }
  int interpolation_ms() const { return interest_.interpolation_ms(); }

 private:
  FogOfWar make_fog() const;
  Viewer viewer_of(const Session& session) const;
  float lookahead_of(const Session& session) const;
  protocol::SnapshotHeader next_header(const Session& session);
  void send_to(const Session& session);
  ByteView finish_packed(const Session& session, std::size_t allowance);

  const NetSettings& settings_;
  const game::MatchView& match_;
  int rate_;
  std::size_t clients_ = 0;
  Interest interest_;
  Replicas replicas_;
  Keyframes keyframes_;
  FogOfWar fog_;
  ActuatorReplicas actuators_;
  protocol::SnapshotWriter writer_;  ///< kept only for its memory
};

}  // namespace tallyho::net
