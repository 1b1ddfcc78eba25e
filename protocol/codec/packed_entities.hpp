// The list of entities in a packed snapshot: each one's trajectory, as a difference from one that
// the client already has.
#pragma once

#include <optional>
#include <vector>

#include "protocol/codec/bit_stream.hpp"
#include "protocol/codec/trajectory.hpp"

namespace tallyho::protocol {

/// The oldest that a trajectory or its baseline can be, in ticks.
constexpr int max_trajectory_age = UINT16_MAX;

/// Without a baseline it has flags and a status.
struct TrajectoryUpdate {
  EntityId id = 0;
  int age = 0;  ///< in ticks, before its snapshot
  Precision precision = 0;
  int baseline_age = 0;  ///< in ticks before that; 0 when there is no baseline
  Precision baseline_precision = 0;
  Components residuals{};
  // Each is empty when it is as it was.
  std::optional<std::uint8_t> flags;
  std::optional<std::uint8_t> health;
  std::optional<Status> status;
};

// Both trajectories are as the receiver has them, with their precision.

TrajectoryUpdate whole_update(const Trajectory& trajectory, const Status& status);
TrajectoryUpdate update_from(const Trajectory& baseline, int baseline_age,
                             const Trajectory& trajectory, const Kinematics& kinematics);
/// The reverse of either. `baseline` is null for a whole update.
Trajectory resolve_trajectory(const TrajectoryUpdate& update, const Trajectory* baseline,
                              const Kinematics& kinematics);

/// All of an update but its id and its age, which many clients can then share.
struct EncodedUpdate {
  const std::uint32_t* words = nullptr;
  std::size_t bits = 0;
};

/// Adds its words to `pool`, and returns how many bits it has.
std::size_t encode_update(const TrajectoryUpdate& update, std::vector<std::uint32_t>& pool);

/// It is shortest when the ids ascend.
class EntityListWriter {
 public:
  /// The most that one entity and the end of the list can take together.
  static constexpr std::size_t largest_item_bytes = 80;

  explicit EntityListWriter(BitWriter& out) : out_(out) {}

  void add(EntityId id, int age, EncodedUpdate update);
  void add_removal(EntityId id);
  /// `is_complete` says that the client now has every entity as exactly as it is meant to.
  void finish(bool is_complete);

  std::size_t bits() const { return out_.size(); }

 private:
  void write_id(EntityId id);

  BitWriter& out_;
  int last_id_ = -1;
};

/// Adds to the two lists, and returns whether it is complete. What is malformed fails the stream.
bool read_entity_list(BitReader& in, std::vector<TrajectoryUpdate>& updates,
                      std::vector<EntityId>& removed);

}  // namespace tallyho::protocol
