// The snapshot that a client is sent each tick.
#pragma once

#include <memory>
#include <optional>

#include "protocol/codec/inputs.hpp"
#include "protocol/codec/packed_pose.hpp"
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

 private:
  static constexpr std::ptrdiff_t largest_item_bytes = 28;
  struct Parts;

  std::unique_ptr<Parts> parts_;
  std::ptrdiff_t room_ = 0;
};

/// Writes over `snapshot`, reusing its memory. False when it is malformed. `bytes` must be
/// 8-aligned.
bool decode_snapshot(ByteView bytes, Snapshot& snapshot);

}  // namespace tallyho::protocol
