#include "protocol/codec/snapshot.hpp"

#include <cassert>

#include <packed_generated.h>

#include "protocol/codec/actions.hpp"
#include "protocol/codec/own_state.hpp"

namespace tallyho::protocol {
namespace {

/// The root offset, the table with every field and its vtable, the vectors' lengths and padding.
constexpr std::size_t snapshot_overhead_bytes = 136;
/// Its table and vtable, and what the snapshot's need to reach it.
constexpr std::size_t own_status_bytes = 40;
constexpr std::size_t goal_bytes = 16;
/// Each with its part of the vtable, and the padding that it may need.
constexpr std::size_t level_tick_bytes = 24;
constexpr std::size_t input_age_bytes = 16;
constexpr std::size_t actuator_list_bytes = 24;
constexpr std::size_t max_snapshot_items = 1024;

/// A PackedSnapshot with a stamp and bits alone, and what each further field adds to that.
constexpr std::size_t packed_overhead_bytes = 32;
constexpr std::size_t packed_field_bytes = 20;
constexpr std::int8_t no_input_lead = -128;

PackedPosition origin_of(const PlayerState& own) {
  const Vec3 scaled = own.position * PackedPose::steps_per_unit;
  return {static_cast<std::int32_t>(scaled.x), static_cast<std::int32_t>(scaled.y),
          static_cast<std::int32_t>(scaled.z)};
}

flatbuffers::Offset<wire::OwnStatus> write(Builder& out, const OwnStatus& status) {
  const wire::Vec3 goal = to_wire(status.goal.value_or(Vec3{}));
  return wire::CreateOwnStatus(out, status.spawns.count, status.spawns.yaw,
                               static_cast<std::uint16_t>(status.max_health), status.respawn_tick,
                               status.goal ? &goal : nullptr);
}

EntityId read_id(Checker& check, EntityId id) {
  return check.require(id < entity_id_limit) ? id : 0;
}

EntityUpdate read(Checker& check, const wire::Entity& from) {
  const PackedPose pose{{from.x(), from.y(), from.z()},
                        from.yaw(),
                        from.pitch(),
                        static_cast<std::uint8_t>(from.flags())};
  const Status status{.kind = static_cast<EntityKind>(from.kind()),
                      .generation = from.generation(),
                      .warps = from.warps(),
                      .team = static_cast<Team>(from.team()),
                      .health = from.health(),
                      .state = from.state(),
                      .link = from.link(),
                      .weapon = static_cast<Weapon>(from.weapon())};
  return {read_id(check, from.id()), pose, status};
}

EntityUpdate read(Checker& check, const wire::Move& from, const PackedPosition& origin) {
  return {read_id(check, from.id()),
          {{origin[0] + from.x(), origin[1] + from.y(), origin[2] + from.z()},
           from.yaw(),
           from.pitch(),
           static_cast<std::uint8_t>(from.flags())}};
}

Tick read_tick(Checker& check, Tick tick) {
  return check.require(tick >= -never_returns && tick <= never_returns) ? tick : 0;
}

ActuatorUpdate read(Checker& check, const wire::ActuatorUpdate& from) {
  check.require(std::abs(from.earlier_pace()) <= 1 && from.progress() >= 0);
  return {from.id(),
          {read_tick(check, from.since()), read_tick(check, from.return_at()), from.progress(),
           from.earlier_pace(), from.active()}};
}

void read_header(Checker& check, const wire::Snapshot& from, Snapshot& snapshot) {
  snapshot.epoch = from.epoch();
  snapshot.tick = from.tick();
  snapshot.sequence = from.sequence();
  snapshot.input = from.input();
  snapshot.input_lead = from.input_lead();
  snapshot.has_own = from.own() != nullptr;
  if (snapshot.has_own) {
    snapshot.interventions = {from.own()->interventions(),
                              static_cast<Intervention>(from.latest_intervention())};
    snapshot.own = read_own_state(check, from);
  }
  if (const auto* status = from.own_status()) {
    snapshot.own_status = {
        {status->spawns(), status->spawn_yaw()}, status->max_health(), status->respawn_tick()};
    if (status->goal() != nullptr) snapshot.own_status->goal = check.vector(*status->goal());
  }

  snapshot.level_tick = from.level_tick();
  read_tick(check, snapshot.level_tick.value_or(0));
  snapshot.input_age = from.input_age();
  check.each(from.actuators(), max_snapshot_items, [&](const wire::ActuatorUpdate* update) {
    snapshot.actuators.push_back(read(check, *update));
  });
}

void read_stamp(const wire::SnapshotStamp& stamp, const SnapshotContext& context,
                Snapshot& snapshot) {
  snapshot.epoch = stamp.epoch();
  snapshot.tick = widen(stamp.tick(), context.tick);
  snapshot.sequence = stamp.sequence();
  snapshot.input = widen(stamp.input(), context.input);
  snapshot.input_lead.reset();
  if (stamp.input_lead() != no_input_lead) snapshot.input_lead = stamp.input_lead();
  snapshot.has_own = false;
}

void clear_optional_parts(Snapshot& snapshot) {
  snapshot.own_status.reset();
  snapshot.level_tick.reset();
  snapshot.updates.clear();
  snapshot.removed.clear();
  snapshot.actuators.clear();
  snapshot.trajectories.clear();
  snapshot.actions.clear();
  snapshot.is_complete = false;
}

}  // namespace

struct SnapshotWriter::Parts {
  Builder out{2048};
  SnapshotHeader header;
  std::size_t max_bytes = 0;
  PackedPosition origin{};

  OwnLists own_lists;
  std::vector<wire::Entity> entities;
  std::vector<wire::Move> moves;
  std::vector<EntityId> removed;
  std::vector<wire::ActuatorUpdate> actuators;

  ByteView actions;
  BitWriter bits;

  flatbuffers::Offset<wire::Snapshot> write_table();

  /// Whether a packed snapshot has more to say of its receiver than a stamp can.
  bool has_details() const {
    return header.has_own || header.own_status || header.level_tick || !actuators.empty() ||
           std::abs(header.input_lead.value_or(0)) > INT8_MAX;
  }
};

SnapshotWriter::SnapshotWriter() : parts_(std::make_unique<Parts>()) {
  static_assert(sizeof(wire::Entity) == largest_item_bytes);
}

SnapshotWriter::~SnapshotWriter() = default;

void SnapshotWriter::begin(const SnapshotHeader& header, std::size_t max_bytes) {
  Parts& parts = *parts_;
  parts.header = header;
  parts.max_bytes = max_bytes;
  parts.origin = origin_of(header.own);

  if (header.has_own) parts.own_lists.gather(header.own);
  parts.entities.clear();
  parts.moves.clear();
  parts.removed.clear();
  parts.actuators.clear();
  const std::size_t own_bytes =
      header.has_own ? own_fields_bytes(header.own) + parts.own_lists.bytes() : 0;
  const std::size_t used =
      snapshot_overhead_bytes + own_bytes + (header.own_status ? own_status_bytes : 0) +
      (header.own_status && header.own_status->goal ? goal_bytes : 0) +
      (header.level_tick ? level_tick_bytes : 0) + (header.input_age > 0 ? input_age_bytes : 0);
  room_ = static_cast<std::ptrdiff_t>(max_bytes) - static_cast<std::ptrdiff_t>(used);
}

void SnapshotWriter::add_entity(EntityId id, const PackedPose& pose, const Status& status) {
  assert(has_room());
  const auto [x, y, z] = pose.position;
  parts_->entities.emplace_back(x, y, z, id, pose.yaw, pose.pitch,
                                static_cast<wire::PoseFlags>(pose.flags),
                                static_cast<wire::EntityKind>(status.kind), status.generation,
                                status.warps, to_wire(status.team), status.health, status.state,
                                status.link, static_cast<wire::Weapon>(status.weapon), 0);
  room_ -= sizeof(wire::Entity);
}

void SnapshotWriter::add_move(EntityId id, const PackedPose& pose, const Status& status) {
  assert(has_room());
  std::array<std::int16_t, 3> offset{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::int32_t wide = pose.position[axis] - parts_->origin[axis];
    offset[axis] = static_cast<std::int16_t>(wide);
    if (offset[axis] != wide) return add_entity(id, pose, status);
  }
  parts_->moves.emplace_back(id, offset[0], offset[1], offset[2], pose.yaw, pose.pitch,
                             static_cast<wire::PoseFlags>(pose.flags));
  room_ -= sizeof(wire::Move);
}

void SnapshotWriter::add_removal(EntityId id) {
  assert(has_room());
  parts_->removed.push_back(id);
  room_ -= sizeof(EntityId);
}

void SnapshotWriter::add_actuator(const ActuatorUpdate& update) {
  assert(parts_->actuators.size() < max_actuator_updates);
  const auto& [since, return_at, progress, earlier_pace, active] = update.state;
  if (parts_->actuators.empty()) room_ -= actuator_list_bytes;
  parts_->actuators.emplace_back(since, return_at, progress, update.id, earlier_pace, active);
  room_ -= sizeof(wire::ActuatorUpdate);
}

flatbuffers::Offset<wire::Snapshot> SnapshotWriter::Parts::write_table() {
  const auto actuator_list = write_structs(out, actuators);
  const auto move_list = write_structs(out, moves);
  const OwnLists::Offsets lists =
      header.has_own ? own_lists.write(out, header.own) : OwnLists::Offsets{};
  const auto entity_list = write_structs(out, entities);
  const auto removed_list = write_vector(out, removed);
  const auto own_status = header.own_status ? write(out, *header.own_status) : 0;
  const wire::OwnState own = to_wire(header.own, header.interventions.count);
  // The widest first, so that nothing needs padding.
  wire::SnapshotBuilder table(out);
  if (header.level_tick) table.add_level_tick(*header.level_tick);
  table.add_actuators(actuator_list);
  if (header.has_own) add_own_fields(table, header.own);
  table.add_own_status(own_status);
  table.add_removed(removed_list);
  table.add_entities(entity_list);
  table.add_abilities(lists.abilities);
  table.add_added_abilities(lists.added_abilities);
  table.add_added_skill_levels(lists.added_skill_levels);
  table.add_inventory(lists.inventory);
  table.add_moves(move_list);
  table.add_input(header.input);
  table.add_tick(header.tick);
  if (header.has_own) table.add_own(&own);
  if (header.input_lead) table.add_input_lead(*header.input_lead);
  table.add_sequence(header.sequence);
  table.add_latest_intervention(static_cast<wire::Intervention>(header.interventions.latest));
  table.add_epoch(header.epoch);
  table.add_input_age(header.input_age);
  return table.Finish();
}

ByteView SnapshotWriter::finish() {
  assert(parts_->header.has_own);
  parts_->out.Clear();
  return finish_in_place(parts_->out, parts_->write_table());
}

EntityListWriter SnapshotWriter::start_packed(ByteView actions) {
  parts_->actions = actions;
  parts_->bits.clear();
  parts_->bits.number(parts_->header.input_age, 0);
  return EntityListWriter(parts_->bits);
}

std::size_t SnapshotWriter::packed_overhead() const {
  const Parts& parts = *parts_;
  const auto table_bytes =
      static_cast<std::size_t>(static_cast<std::ptrdiff_t>(parts.max_bytes) - room_);
  return packed_overhead_bytes + (parts.has_details() ? table_bytes + packed_field_bytes : 0) +
         (parts.actions.empty() ? 0 : parts.actions.size() + packed_field_bytes);
}

ByteView SnapshotWriter::finish_packed() {
  Parts& parts = *parts_;
  const SnapshotHeader& header = parts.header;
  Builder& out = parts.out;
  out.Clear();
  const auto bits = write_vector(out, parts.bits.bytes());
  const auto actions = write_vector(out, parts.actions);
  const auto details = parts.has_details() ? parts.write_table() : 0;
  const int lead = header.input_lead ? std::clamp<int>(*header.input_lead, -INT8_MAX, INT8_MAX)
                                     : int{no_input_lead};
  const wire::SnapshotStamp stamp(header.sequence, static_cast<std::uint16_t>(header.tick),
                                  static_cast<std::uint16_t>(header.input), header.epoch,
                                  static_cast<std::int8_t>(lead));
  const auto root = wire::CreatePackedSnapshot(out, &stamp, bits, details, actions);
  return without_padding(finish_in_place(out, root), parts.bits.bytes().size());
}

bool decode_packed_snapshot(ByteView bytes, const SnapshotContext& context, Snapshot& snapshot) {
  const auto* from = verified_root<wire::PackedSnapshot>(bytes);
  if (from == nullptr || from->stamp() == nullptr) return false;
  Checker check;
  clear_optional_parts(snapshot);
  read_stamp(*from->stamp(), context, snapshot);
  if (const auto* details = from->details()) read_header(check, *details, snapshot);
  if (const auto* actions = from->actions(); actions != nullptr && context.wants_others)
    check.require(unpack_actions(view_of(actions), snapshot.tick, snapshot.actions));
  BitReader in(view_of(from->bits()));
  snapshot.input_age = static_cast<std::uint8_t>(in.number(0));
  snapshot.is_complete =
      context.wants_others && read_entity_list(in, snapshot.trajectories, snapshot.removed);
  return check.passed() && in.passed();
}

bool decode_snapshot(ByteView bytes, Snapshot& snapshot) {
  const auto* from = verified_root<wire::Snapshot>(bytes);
  if (from == nullptr || from->own() == nullptr) return false;
  Checker check;
  clear_optional_parts(snapshot);
  read_header(check, *from, snapshot);
  const PackedPosition origin = origin_of(snapshot.own);
  check.each(from->entities(), max_snapshot_items,
             [&](const wire::Entity* entity) { snapshot.updates.push_back(read(check, *entity)); });
  check.each(from->moves(), max_snapshot_items, [&](const wire::Move* move) {
    snapshot.updates.push_back(read(check, *move, origin));
  });
  check.each(from->removed(), max_snapshot_items,
             [&](EntityId id) { snapshot.removed.push_back(read_id(check, id)); });
  return check.passed();
}

}  // namespace tallyho::protocol
