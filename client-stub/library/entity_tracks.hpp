// Interpolation of other entities between the poses that snapshots bring.
#pragma once

#include <array>
#include <vector>

#include "protocol/codec/snapshot.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::client {

/// The last few poses of one entity.
class Track {
 public:
  Track(EntityId id, const Status& status) : id_(id), status_(status) {}

  /// `wake_ticks` is how long before `tick` an entity that was resting is taken to have set off.
  void add(Tick tick, const protocol::EntityUpdate& update, int wake_ticks);

  /// Between the poses on either side of `time`. Past the newest it carries on for as long as the
  /// last two were apart, and then waits.
  Entity at(double time) const;

  /// In units a tick, as `at` moves.
  Vec3 velocity_at(double time) const;

  EntityId id() const { return id_; }
  const Status& status() const { return status_; }

  /// How many ticks out of date it may be at `now`. One that rests is known to be up to date.
  Tick age(Tick now) const { return newest().pose.resting() ? 0 : now - newest().tick; }

 private:
  struct Sample {
    Tick tick = 0;
    protocol::PackedPose pose;
  };

  const Sample& back(std::size_t steps) const {
    return samples_[(newest_ + steps) % samples_.size()];
  }
  const Sample& newest() const { return samples_[newest_]; }
  /// Two samples, and how far a moment is from the first toward the second.
  struct Segment {
    const Sample& from;
    const Sample& to;
    double share = 0;
  };

  /// Nothing where the newest sample holds.
  std::optional<Segment> segment_at(double time) const;
  void push(const Sample& sample);

  EntityId id_;
  Status status_;
  std::uint8_t count_ = 0;
  std::uint8_t newest_ = 0;
  std::array<Sample, 8> samples_;  ///< a ring, each older than the one before
};

/// Every entity that the client has been told of.
class EntityTracks {
 public:
  explicit EntityTracks(int wake_ticks) : wake_ticks_(wake_ticks) {}

  void apply(const protocol::Snapshot& snapshot, Tick tick);

  /// In no particular order.
  const std::vector<Track>& all() const { return tracks_; }
  const Track* find(EntityId id) const;

 private:
  static constexpr std::uint16_t untracked = 0xFFFF;

  void remove(EntityId id);

  int wake_ticks_;
  std::vector<Track> tracks_;
  std::vector<std::uint16_t> indices_ = std::vector<std::uint16_t>(entity_id_limit, untracked);
};

}  // namespace tallyho::client
