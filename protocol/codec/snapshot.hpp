// The snapshot that a client is sent each tick.
#pragma once

#include <memory>
#include <optional>

#include "protocol/codec/inputs.hpp"
#include "protocol/codec/packed_entities.hpp"
#include "shared/sim/movers/movers.hpp"

namespace tallyho::protocol {

/// What a client must know of its own player, and does not predict.
struct OwnStatus {
  Spawns spawns;
  int max_health = 0;
  std::optional<std::uint32_t> respawn_tick;  ///< the low bits; only while the player waits
  std::optional<Vec3> goal;

  friend bool operator==(const OwnStatus&, const OwnStatus&) = default;
};

/// The part of a snapshot that is about its receiver.
struct SnapshotHeader {
  Epoch epoch = 0;
  std::uint32_t tick = 0;  ///< the low bits
  std::uint16_t sequence = 0;
  InputNumber input = 0;  ///< `own` is the state after this one
  std::optional<std::int16_t> input_lead;
  Interventions interventions;
  PlayerState own;
  std::optional<OwnStatus> own_status;  ///< until it has been acknowledged
  // On a level with actuators.
  std::optional<Tick> level_tick;  ///< until it has been acknowledged, or it stops keeping pace
  std::uint8_t input_age = 0;      ///< how many ticks ago `input` was due
  /// Only a packed snapshot may lack `own` and `interventions`. Then the one is what the client
  /// predicted, and the other is as it was.
  bool has_own = true;
};

struct ActuatorUpdate {
  ActuatorId id = 0;
  ActuatorState state;
};

struct EntityUpdate {
  EntityId id = 0;
  PackedPose pose;
  std::optional<Status> status;  ///< empty when only the pose has changed
};

struct Snapshot : SnapshotHeader {
  std::vector<EntityUpdate> updates;
  std::vector<EntityId> removed;
  std::vector<ActuatorUpdate> actuators;
  // Only when it was packed, and then there are no `updates`.
  std::vector<TrajectoryUpdate> trajectories;
  Events actions;
  bool is_complete = false;  ///< no entity is left further out than can be seen
};

constexpr std::size_t max_actuator_updates = 16;

/// Fills one snapshot after another up to a size, reusing its memory.
class SnapshotWriter {
 public:
  SnapshotWriter();
  ~SnapshotWriter();

  void begin(const SnapshotHeader& header, std::size_t max_bytes);

  /// Whether any one of those below would fit.
  bool has_room() const { return room_ >= largest_item_bytes; }
  void add_entity(EntityId id, const PackedPose& pose, const Status& status);
  /// For an entity whose `status` the client has. It is sent whole if it is out of a move's reach.
  void add_move(EntityId id, const PackedPose& pose, const Status& status);
  void add_removal(EntityId id);
  /// Before any of the others, for at most `max_actuator_updates`, which always fit.
  void add_actuator(const ActuatorUpdate& update);

  /// Valid until the next `begin`.
  ByteView finish();

  /// Makes it a PackedSnapshot, after any actuators, and in place of the other calls. `actions` are
  /// as `pack_actions` leaves them, and must last until the snapshot is finished.
  EntityListWriter start_packed(ByteView actions);
  /// From then on, the most that all but the entities will take.
  std::size_t packed_overhead() const;
  /// Once the list has been finished.
  ByteView finish_packed();

 private:
  static constexpr std::ptrdiff_t largest_item_bytes = 28;
  struct Parts;

  std::unique_ptr<Parts> parts_;
  std::ptrdiff_t room_ = 0;
};

/// Writes over `snapshot`, reusing its memory. False when it is malformed. `bytes` must be
/// 8-aligned.
bool decode_snapshot(ByteView bytes, Snapshot& snapshot);

/// What the receiver of a packed snapshot knows already, and what it wants.
struct SnapshotContext {
  std::uint32_t tick = 0;  ///< of a recent snapshot, as `input` is
  InputNumber input = 0;
  bool wants_others = true;  ///< the entities and the actions
};

bool decode_packed_snapshot(ByteView bytes, const SnapshotContext& context, Snapshot& snapshot);

}  // namespace tallyho::protocol
