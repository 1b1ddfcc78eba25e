#include <filesystem>

#include <gtest/gtest.h>

#include "protocol/codec/server/level_packer.hpp"
#include "protocol/transport/enet/connect_reply.hpp"
#include "shared/util/io/file.hpp"
#include "tests/protocol/samples.hpp"
#include "tests/support/files.hpp"

// The files under golden/ are what released peers send. They are never changed: if one of these
// tests fails, the change has broken the protocol.
namespace tallyho::protocol {
namespace {

/// The file's bytes, having checked that they are still what we write. A new kind of message gets
/// its file on the first run.
Bytes golden(const std::string& name, const Bytes& written) {
  const std::string path = test::project_file("tests/protocol/golden/" + name + ".bin");
  if (!std::filesystem::exists(path)) {
    write_file(path, as_text(written));
    ADD_FAILURE() << "wrote " << path << ": commit it";
  }
  const std::string text = read_file(path, mebibyte);
  Bytes bytes(text.begin(), text.end());
  EXPECT_EQ(bytes, written) << name;
  return bytes;
}

TEST(Golden, ClientMessages) {
  for (const auto& [name, message] : sample_client_messages()) {
    const Bytes bytes = golden("client/" + name, encode_client_message(message));
    EXPECT_EQ(encode_client_message(decode_client_message(bytes).value()), bytes) << name;
  }
}

TEST(Golden, ServerMessages) {
  for (const auto& [name, message] : sample_server_messages()) {
    const Bytes bytes = golden("server/" + name, encode_server_message(message));
    EXPECT_EQ(encode_server_message(decode_server_message(bytes).value()), bytes) << name;
  }
}

TEST(Golden, Inputs) {
  const Bytes bytes = golden("client/inputs", encode(sample_inputs()));
  InputPacket packet;
  ASSERT_TRUE(decode_inputs(bytes, packet));
  EXPECT_EQ(packet.inputs.at(0).input, sample_inputs().inputs[0].input);
  EXPECT_EQ(encode(packet), bytes);
}

TEST(Golden, InputsWithAnAim) {
  InputPacket packet = sample_inputs();
  packet.inputs[1].aim = Aim{300, -400};
  ASSERT_TRUE(decode_inputs(golden("client/inputs_with_aim", encode(packet)), packet));
  EXPECT_EQ(packet.inputs.at(0).aim, std::nullopt);
  EXPECT_EQ(packet.inputs.at(1).aim, (Aim{300, -400}));
}

TEST(Golden, SnapshotWithOwnStatus) {
  Snapshot sent = sample_snapshot();
  sent.own_status = OwnStatus{{255, -16384}, 112, 0xFFFFFFFF};
  Snapshot received;
  ASSERT_TRUE(decode_snapshot(golden("server/snapshot_with_own_status", encode(sent)), received));
  EXPECT_EQ(received.own_status, sent.own_status);
}

TEST(Golden, SnapshotKeepsEveryBitOfTheOwnState) {
  const Bytes bytes = golden("server/snapshot", encode(sample_snapshot()));
  Snapshot snapshot;
  ASSERT_TRUE(decode_snapshot(bytes, snapshot));
  EXPECT_FALSE(first_difference(snapshot.own, sample_snapshot().own));
  EXPECT_TRUE(std::signbit(snapshot.own.velocity.x));
  EXPECT_EQ(snapshot.updates.at(1).pose, sample_snapshot().updates[1].pose);
  EXPECT_EQ(encode(snapshot), bytes);
}

TEST(Golden, SnapshotWithMovers) {
  Snapshot sent = sample_snapshot();
  sent.own.ground_mover = 3;
  sent.own.medium = Medium::ladder;
  sent.own.in_teleporter_exit = true;
  sent.level_tick = Tick{1} << 33;
  sent.input_age = 5;
  sent.actuators = {{7, {100, never_returns, 12, -1, true}}};
  const Bytes bytes = golden("server/snapshot_with_movers", encode(sent));
  Snapshot received;
  ASSERT_TRUE(decode_snapshot(bytes, received));
  EXPECT_FALSE(first_difference(received.own, sent.own));
  EXPECT_EQ(received.actuators.at(0).state, sent.actuators[0].state);
  EXPECT_EQ(encode(received), bytes);
}

TEST(Golden, PackedInputs) {
  InputPacket packet = sample_inputs();
  packet.inputs[1].aim = Aim{300, -400};
  packet.inputs[1].hash = hash_of(sample_snapshot().own);
  packet.inputs[0].revision = 3;
  const Bytes bytes = golden("client/packed_inputs", encode_packed(packet));
  ASSERT_TRUE(decode_packed_inputs(bytes, 0, packet));
  EXPECT_EQ(packet.first, sample_inputs().first);
  EXPECT_EQ(std::pair(packet.inputs[0].revision, packet.inputs[1].revision),
            (std::pair<SettingsRevision, SettingsRevision>(3, 0)));
  EXPECT_EQ(encode_packed(packet), bytes);
}

TEST(Golden, PackedSnapshot) {
  const Bytes bytes = golden("server/packed_snapshot", encode_packed(sample_packed_snapshot()));
  Snapshot snapshot;
  ASSERT_TRUE(decode_packed_snapshot(bytes, {}, snapshot));
  EXPECT_FALSE(first_difference(snapshot.own, sample_snapshot().own));
  const Trajectory baseline = resolve_trajectory(snapshot.trajectories.at(0), nullptr, {64, 800});
  EXPECT_EQ(baseline, sample_baseline());
  EXPECT_EQ(resolve_trajectory(snapshot.trajectories.at(1), &baseline, {64, 800}),
            sample_trajectory());
  EXPECT_EQ(snapshot.actions.at(0).position, sample_packed_snapshot().actions[0].position);
  EXPECT_EQ(encode_packed(snapshot), bytes);
}

TEST(Golden, GeometryWithMovers) {
  const Geometry geometry = sample_geometry_with_movers();
  const Surfaces surfaces{{"grass"}, {{0, 5, 0}}, {0, no_surface}, {{{1, 6, 0}}}};
  const auto level =
      decode_level(golden("server/geometry_with_movers", encode_level(geometry, &surfaces)));
  EXPECT_EQ(level->geometry, geometry);
  EXPECT_EQ(level->surfaces, surfaces);
}

TEST(Golden, Geometry) {
  EXPECT_EQ(decode_level(golden("server/geometry", encode_level(sample_geometry())))->geometry,
            sample_geometry());
}

TEST(Golden, GeometryWithSurfaces) {
  const Surfaces surfaces{{"grass", "base/wall"}, {{0, 5, 0}, {1, 0, 1}, {1, 6, 0}}};
  const Bytes bytes =
      golden("server/geometry_with_surfaces", encode_level(sample_geometry(), &surfaces));
  EXPECT_EQ(decode_level(bytes)->surfaces, surfaces);
}

TEST(Golden, ConnectReply) {
  const ConnectReplyBytes bytes{0xFF, 0xFF, 0xFF, 0xFF, 'c', 7, 7, 7, 7, 1, 2, 3, 4};
  EXPECT_EQ(encode_connect_reply({ConnectReply::Kind::cookie, 0x07070707, 0x01020304}), bytes);
  EXPECT_EQ(decode_connect_reply(bytes)->value, 0x01020304);
}

}  // namespace
}  // namespace tallyho::protocol
