#include "protocol/codec/snapshot.hpp"

#include <cassert>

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

}  // namespace

struct SnapshotWriter::Parts {
  Builder out{2048};
  SnapshotHeader header;
  PackedPosition origin{};

  OwnLists own_lists;
  std::vector<wire::Entity> entities;
  std::vector<wire::Move> moves;
  std::vector<EntityId> removed;
  std::vector<wire::ActuatorUpdate> actuators;
};

SnapshotWriter::SnapshotWriter() : parts_(std::make_unique<Parts>()) {
  static_assert(sizeof(wire::Entity) == largest_item_bytes);
}

SnapshotWriter::~SnapshotWriter() = default;

void SnapshotWriter::begin(const SnapshotHeader& header, std::size_t max_bytes) {
  Parts& parts = *parts_;
  parts.header = header;
  parts.origin = origin_of(header.own);

  parts.own_lists.gather(header.own);
  parts.entities.clear();
  parts.moves.clear();
  parts.removed.clear();
  parts.actuators.clear();
  const std::size_t used = snapshot_overhead_bytes + own_fields_bytes(header.own) +
                           parts.own_lists.bytes() + (header.own_status ? own_status_bytes : 0) +
                           (header.own_status && header.own_status->goal ? goal_bytes : 0) +
                           (header.level_tick ? level_tick_bytes : 0) +
                           (header.input_age > 0 ? input_age_bytes : 0);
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

ByteView SnapshotWriter::finish() {
  auto& [out, header, origin, own_lists, entities, moves, removed, actuators] = *parts_;
  out.Clear();
  const auto actuator_list = write_structs(out, actuators);
  const auto move_list = write_structs(out, moves);
  const OwnLists::Offsets lists = own_lists.write(out, header.own);
  const auto entity_list = write_structs(out, entities);
  const auto removed_list = write_vector(out, removed);
  const auto own_status = header.own_status ? write(out, *header.own_status) : 0;
  const wire::OwnState own = to_wire(header.own, header.interventions.count);
  // The widest first, so that nothing needs padding.
  wire::SnapshotBuilder table(out);
  if (header.level_tick) table.add_level_tick(*header.level_tick);
  table.add_actuators(actuator_list);
  add_own_fields(table, header.own);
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
  table.add_own(&own);
  if (header.input_lead) table.add_input_lead(*header.input_lead);
  table.add_sequence(header.sequence);
  table.add_latest_intervention(static_cast<wire::Intervention>(header.interventions.latest));
  table.add_epoch(header.epoch);
  table.add_input_age(header.input_age);
  return finish_in_place(out, table.Finish());
}

bool decode_snapshot(ByteView bytes, Snapshot& snapshot) {
  const auto* from = verified_root<wire::Snapshot>(bytes);
  if (from == nullptr || from->own() == nullptr) return false;
  Checker check;
  snapshot.epoch = from->epoch();
  snapshot.tick = from->tick();
  snapshot.sequence = from->sequence();
  snapshot.input = from->input();
  snapshot.input_lead = from->input_lead();
  snapshot.interventions = {from->own()->interventions(),
                            static_cast<Intervention>(from->latest_intervention())};
  snapshot.own = read_own_state(check, *from);
  snapshot.own_status.reset();
  if (const auto* status = from->own_status()) {
    snapshot.own_status = {
        {status->spawns(), status->spawn_yaw()}, status->max_health(), status->respawn_tick()};
    if (status->goal() != nullptr) snapshot.own_status->goal = check.vector(*status->goal());
  }

  snapshot.level_tick = from->level_tick();
  read_tick(check, snapshot.level_tick.value_or(0));
  snapshot.input_age = from->input_age();
  snapshot.actuators.clear();
  check.each(from->actuators(), max_snapshot_items, [&](const wire::ActuatorUpdate* update) {
    snapshot.actuators.push_back(read(check, *update));
  });

  const PackedPosition origin = origin_of(snapshot.own);
  snapshot.updates.clear();
  snapshot.removed.clear();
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
