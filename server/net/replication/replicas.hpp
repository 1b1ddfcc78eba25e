// Entities packed for sending, with a version for each change.
#pragma once

#include <span>
#include <vector>

#include "protocol/codec/trajectory.hpp"
#include "server/game/match_view.hpp"

namespace tallyho::net {

/// Moves with each change, and wraps.
using Version = std::uint16_t;

/// An entity as it is sent.
struct Replica {
  protocol::PackedPose pose;
  protocol::Trajectory trajectory;
  Vec3 velocity;  ///< as its trajectory has it, in units a second
  Status status;
  EntityId id = no_entity;
  Version pose_version = 0;
  Version status_version = 0;  ///< moves when it appears or goes, too
  bool exists = false;
};

/// The work of replication that is the same for every client: it packs each entity once a snapshot
/// and notes what has changed. An id keeps its index in `all` for good.
class Replicas {
 public:
  void update(const game::MatchView& match);

  std::span<const Replica> all() const { return replicas_; }

  /// Nothing for an id that has never been used.
  std::optional<std::uint16_t> index_of(EntityId id) const {
    return id < indices_.size() && indices_[id] != no_index ? std::optional(indices_[id])
                                                            : std::nullopt;
  }

  /// The indices of those that appeared, went or warped in the last update.
  std::span<const std::uint16_t> urgent() const { return urgent_; }

 private:
  static constexpr std::uint16_t no_index = 0xFFFF;

  std::uint16_t index_for(EntityId id);
  void update(std::uint16_t index, const Entity& entity, const game::MatchView& match);

  /// What an entity's rates are worked out from.
  struct Motion {
    Vec3 position;
    Vec3 mean_velocity;  ///< between the last two updates
    Angle yaw = 0;
  };

  Tick tick_ = 0;
  float elapsed_ = 0;  ///< seconds between the last two updates
  std::vector<Replica> replicas_;
  std::vector<Motion> motions_;
  std::vector<std::uint16_t> indices_ = std::vector<std::uint16_t>(entity_id_limit, no_index);
  std::vector<std::uint16_t> urgent_;
  std::vector<bool> seen_;
};

}  // namespace tallyho::net
