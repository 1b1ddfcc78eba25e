// One of each thing that goes on the wire, with no field left at its default.
#pragma once

#include "protocol/codec/actions.hpp"
#include "protocol/codec/messages.hpp"
#include "protocol/codec/snapshot.hpp"
#include "shared/sim/collision/geometry.hpp"
#include "shared/sim/collision/surfaces.hpp"

namespace tallyho::protocol {

inline std::vector<std::pair<std::string, ClientMessage>> sample_client_messages() {
  return {{"hello", Hello{1, 1, "ada", Team::blue, PlayerClass::medic, "sesame", "a.b.c"}},
          {"level_request", LevelRequest{7}},
          {"level_ready", LevelReady{8}},
          {"choice", Choice{Team::spectator, PlayerClass::medic}},
          {"chat", Chat{"tally ho", true}},
          {"game_message", GameMessage{500, {1, 0, 255}}},
          {"follow", Follow{9}}};
}

inline std::vector<std::pair<std::string, ServerMessage>> sample_server_messages() {
  const Event event{EventType::killed, 1, 2, Team::blue, -3, {4, 5, 6}, {}, "text"};
  const Standing standing{3, "ada", Team::blue, PlayerClass::medic, 4, 5, 6, {{7, 1}}};
  const Event shot{EventType::shot, 1, 2, Team::spectator, 0, {4, 5, 6}, {}, "", 70, Weapon::rifle};
  const Event landing{.type = EventType::landed, .actor = 3, .value = 400, .tick = 73};
  const Event wound{.type = EventType::damaged, .value = 9, .tick = 72, .weapon = Weapon::grenade};
  return {
      {"game_message", GameMessage{500, {1, 0, 255}, 4}},
      {"welcome_with_rules", Welcome{9, "farm", {}, 47, {{"combat.respawn_ms", "5000"}}}},
      {"welcome_to_simulation_2", Welcome{9, "farm", {}, 47, {}, 2}},
      {"welcome_to_packed", Welcome{9, "farm", {}, 47, {}, 2, true}},
      {"bulletin_with_details", Bulletin{{wound}, {}, {}, {}, {shot, landing}, {{3, 48}}}},
      {"goodbye", Goodbye{Reason::banned, "for a week"}},
      {"welcome", Welcome{9, "farm", {{"movement.speed", "660"}}, 47}},
      {"level_offer", LevelOffer{2, "yard", {1, 2, 3}, 99, {{Team::blue, {{1, 2, 3}, {4, 5, 6}}}}}},
      {"level_offer_with_gravity", LevelOffer{2, "yard", {1, 2, 3}, 99, {}, "ctf", 800}},
      {"settings_change",
       SettingsChange{{{"movement.speed", "400"}}, {{"combat.kill_score", "2"}}}},
      {"level_chunk", LevelChunk{2, {9, 8, 7}}},
      {"bulletin", Bulletin{{event}, {standing}, {11}, MatchStatus{Phase::play, 1000, 12, 13}}}};
}

inline InputPacket sample_inputs() {
  return {3,
          0xFFFFFFFF,
          {{{127, -127, 1000, -2000, 0x8041}, 65535, 128}, {{1, 2, 3, 4, 5}, 6, 7}},
          {500, 0xF0F0F0F0}};
}

inline Snapshot sample_snapshot() {
  Snapshot snapshot{{2, 0xFFFFFFFE, 77, 1234, -3, {65535, Intervention::knockback}}};
  snapshot.own = {{-100.125F, 0.1F, 3e-40F},
                  {-0.0F, 320, -270},
                  100,
                  -200,
                  3,
                  Life::down,
                  PlayerClass::medic,
                  2,
                  Duck::duck_jump,
                  true,
                  true,
                  1,
                  2,
                  3,
                  4,
                  5,
                  {{1, 2, 3}, {4, 5, 6}, 7, 8, 9, 10}};
  for (AbilityTimers& timers : snapshot.own.abilities) timers = {1, 2, 3, 4};
  snapshot.updates = {{4100,
                       {{500000, -500000, 8}, 1, -2, 0x81},
                       Status{EntityKind::chicken, 1, 2, Team::red, 3, 1, 5}},
                      {5, {{-900, 20, 30}, -1, 2, 0x1F}}};
  snapshot.removed = {6, 2048};
  return snapshot;
}

inline Trajectory sample_baseline() {
  return {{800, -1600, 64}, {640, -20, 540}, 4096, 64, -512, 0x20, 2};
}
inline Trajectory sample_trajectory() {
  return {{1040, -1608, 232}, {600, 0, 384}, 5120, -8, -256, 0x22, 3};
}

inline Snapshot sample_packed_snapshot() {
  Snapshot snapshot = sample_snapshot();
  snapshot.input_age = 3;
  snapshot.updates.clear();
  snapshot.trajectories = {
      whole_update(sample_baseline(), {EntityKind::chicken, 1, 2, Team::red, 3, 1, 5}),
      update_from(sample_baseline(), 6, sample_trajectory(), {64, 800})};
  snapshot.trajectories[0].id = 4100;
  snapshot.trajectories[0].age = 9;
  snapshot.trajectories[1].id = 5;
  snapshot.trajectories[1].health = 40;
  snapshot.actions = {{EventType::shot,
                       1,
                       2,
                       Team::spectator,
                       0,
                       {4, -5.5F, 6},
                       {},
                       "",
                       snapshot.tick - 2,
                       Weapon::rifle}};
  snapshot.is_complete = true;
  return snapshot;
}

inline Geometry sample_geometry() {
  const Box box{{-1, -2, -3}, {4, 5, 6}};
  const Brush wedge{box, {{{0.6F, 0, 0.8F}, 1.5F}}};
  return {{{box}, wedge},
          {{wedge, {0, 0, 500}, 750}},
          {{wedge, {7, 8, 9}, 16384}},
          {{box, {{box, 0.25F}}}}};
}

inline Geometry sample_geometry_with_movers() {
  Geometry geometry = sample_geometry();
  const Brush wedge = geometry.solids[1];
  geometry.solids[1].contents = stops_movement;
  geometry.teleporters[0].loops = true;
  geometry.mesh = {{{0, 0, 0}, {9, 0, 1}, {9, 9, 2}, {0, 9, 3}}, {{0, 1, 2}, {0, 2, 3}}};
  geometry.liquids = {{wedge, Medium::lava}};
  geometry.ladders = {wedge};
  geometry.hurt_volumes = {{wedge, -10, 500}};
  geometry.actuators = {
      {ActuatorKind::button, Cycle::toggles, 100, 200, true, true, true, 3, {wedge}, {{1, 400}}},
      {ActuatorKind::train, Cycle::loops, 900}};
  geometry.movers = {{1, geometry.solids, {{0, {1, 2, 3}}, {900, {4, 5, 6}}}}};
  return geometry;
}

inline Bytes encode(const Snapshot& snapshot, std::size_t max_bytes = 1200) {
  SnapshotWriter writer;
  writer.begin(snapshot, max_bytes);
  for (const ActuatorUpdate& update : snapshot.actuators) writer.add_actuator(update);
  for (const EntityUpdate& update : snapshot.updates) {
    if (!writer.has_room()) break;
    update.status ? writer.add_entity(update.id, update.pose, *update.status)
                  : writer.add_move(update.id, update.pose, {});
  }
  for (const EntityId id : snapshot.removed) {
    if (writer.has_room()) writer.add_removal(id);
  }
  const ByteView bytes = writer.finish();
  return {bytes.begin(), bytes.end()};
}

inline Bytes encode(const InputPacket& packet) {
  Bytes bytes;
  encode_inputs(packet, bytes);
  return bytes;
}

inline Bytes encode_packed(const Snapshot& snapshot) {
  std::vector<const Event*> actions;
  actions.reserve(snapshot.actions.size());
  for (const Event& action : snapshot.actions) actions.push_back(&action);
  BitWriter action_bits;
  if (!actions.empty()) pack_actions(actions, snapshot.tick, action_bits);

  SnapshotWriter writer;
  writer.begin(snapshot, 1200);
  for (const ActuatorUpdate& update : snapshot.actuators) writer.add_actuator(update);
  EntityListWriter entities = writer.start_packed(action_bits.bytes());
  for (const TrajectoryUpdate& update : snapshot.trajectories) {
    std::vector<std::uint32_t> words;
    const std::size_t bits = encode_update(update, words);
    entities.add(update.id, update.age, {words.data(), bits});
  }
  for (const EntityId id : snapshot.removed) entities.add_removal(id);
  entities.finish(snapshot.is_complete);
  const ByteView bytes = writer.finish_packed();
  return {bytes.begin(), bytes.end()};
}

inline Bytes encode_packed(const InputPacket& packet) {
  Bytes bytes;
  encode_packed_inputs(packet, bytes);
  return bytes;
}

}  // namespace tallyho::protocol
