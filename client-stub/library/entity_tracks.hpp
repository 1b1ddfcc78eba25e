// Interpolation of other entities between the poses or the trajectories that snapshots bring.
#pragma once

#include <array>
#include <vector>

#include "protocol/codec/snapshot.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// What all of one client's tracks go by.
struct TrackContext {
  protocol::Kinematics kinematics;
  int delay_ticks = 1;     ///< by which others are shown behind the snapshots
  Tick newest_tick = 0;    ///< of a snapshot
  int snapshot_ticks = 1;  ///< from one to the next
  Tick complete_tick = 0;  ///< of one that left no entity further out than can be seen
};

/// The last few samples of one entity.
///
/// A packed snapshot brings a trajectory, which holds until the server sends another. It does that
/// once the first has gone wrong, so the picture follows the one and crosses to the other only just
/// before its tick. A plain snapshot brings a pose, and the picture goes straight from each to the
/// next.
class Track {
 public:
  Track(EntityId id, const Status& status, const TrackContext& context)
      : context_(&context), id_(id), status_(status) {}

  void add(Tick tick, const protocol::EntityUpdate& update);
  /// It is left out when its baseline was lost.
  void add(Tick snapshot_tick, const protocol::TrajectoryUpdate& update);

  /// When snapshots stop, it carries on for a moment and then waits.
  Entity at(double time) const;

  /// In units a tick, as `at` moves.
  Vec3 velocity_at(double time) const;

  EntityId id() const { return id_; }
  const Status& status() const { return status_; }

  /// How many ticks out of date it may be at `now`. One that rests is known to be up to date.
  Tick age(Tick now) const {
    return newest().rests ? 0 : now - std::max(newest().tick, context_->complete_tick);
  }

 private:
  struct Sample {
    Tick tick = 0;
    protocol::Trajectory trajectory;
    bool rests = false;
  };

  const Sample& back(std::size_t steps) const {
    return samples_[(newest_ + steps) % samples_.size()];
  }
  const Sample& newest() const { return samples_[newest_]; }
  /// How far back the newest sample is that is not after `time`, or else the oldest.
  std::size_t steps_to(double time) const;
  void set_status(const Status& status);
  void push(const Sample& sample);
  const protocol::Trajectory* find(Tick tick, protocol::Precision precision) const;

  /// Two poses, and how far a moment is from the first toward the second.
  struct Segment {
    const Sample& from;
    const Sample& to;
    double share = 0;
  };

  /// Nothing where the newest pose holds.
  std::optional<Segment> segment_at(double time) const;
  Pose interpolated_pose(double time) const;

  float seconds_since(const Sample& sample, double time) const;
  Pose extrapolated_pose(double time) const;

  const TrackContext* context_;
  EntityId id_;
  Status status_;
  bool has_trajectories_ = false;  ///< and not mere poses
  std::uint8_t count_ = 0;
  std::uint8_t newest_ = 0;
  std::array<Sample, 8> samples_;  ///< a ring, each older than the last
};

/// Every entity that the client has been told of.
class EntityTracks {
 public:
  explicit EntityTracks(const TrackContext& context) : context_(context) {}
  EntityTracks(const EntityTracks&) = delete;
  EntityTracks& operator=(const EntityTracks&) = delete;

  void apply(const protocol::Snapshot& snapshot, Tick tick);

  /// In no particular order.
  const std::vector<Track>& all() const { return tracks_; }
  const Track* find(EntityId id) const;

 private:
  static constexpr std::uint16_t untracked = 0xFFFF;

  /// Null for one that is new, and has no status.
  Track* track_for(EntityId id, const std::optional<Status>& status);
  void remove(EntityId id);

  TrackContext context_;
  std::uint16_t sequence_ = 0;  ///< of the newest snapshot
  std::vector<Track> tracks_;
  std::vector<std::uint16_t> indices_ = std::vector<std::uint16_t>(entity_id_limit, untracked);
};

}  // namespace tallyho::client
