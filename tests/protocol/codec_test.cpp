#include <limits>

#include <gtest/gtest.h>
#include <messages_generated.h>
#include <zstd.h>

#include "protocol/codec/server/level_packer.hpp"
#include "protocol/codec/wire_types.hpp"
#include "protocol/transport/enet/host.hpp"
#include "shared/sim/math/random.hpp"
#include "tests/protocol/samples.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::protocol {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();

bool accepts(const Snapshot& snapshot) {
  Snapshot decoded;
  return decode_snapshot(encode(snapshot), decoded);
}

TEST(Codec, ASnapshotNeverOutgrowsItsBudgetAndWastesLittleOfIt) {
  Random random(1);
  for (int round = 0; round < 2000; ++round) {
    Snapshot snapshot = sample_snapshot();
    for (int i = 0; i < 120; ++i)
      snapshot.updates.push_back(snapshot.updates[random.chance(0.8F) ? 1 : 0]);
    const std::size_t budget = 500 + random.below(700);
    const std::size_t size = encode(snapshot, budget).size();
    ASSERT_LE(size, budget);
    ASSERT_GT(size, budget - 48);
  }
}

TEST(Codec, AnEntityOutOfAMovesReachIsSentWhole) {
  Snapshot snapshot = sample_snapshot();
  snapshot.updates = {{5, {{40000, 0, 0}}}};
  Snapshot decoded;
  ASSERT_TRUE(decode_snapshot(encode(snapshot), decoded));
  EXPECT_EQ(decoded.updates.at(0).pose.position[0], 40000);
  EXPECT_TRUE(decoded.updates[0].status);
}

TEST(Codec, APoseIsKeptToASixteenthOfAUnit) {
  const Pose pose{{-1234.56F, 0.06F, 60000.3F}, -12345, 5000, true, false, true, false, true};
  const Pose back = unpack(pack(pose));
  for (int axis = 0; axis < 3; ++axis)
    EXPECT_NEAR(back.position[axis], pose.position[axis], 1.0 / 16);
  EXPECT_EQ(back.yaw, pose.yaw);
  EXPECT_NEAR(back.pitch, pose.pitch, 128);
  EXPECT_TRUE(back.on_ground && !back.crouched && back.flying && !back.vaulting && back.firing);
}

TEST(Codec, ValuesThatTheVerifierLetsThroughAreRefused) {
  const std::vector<void (*)(Snapshot&)> faults{
      [](Snapshot& s) { s.own.velocity.z = not_a_number; },
      [](Snapshot& s) { s.own.vault.height = std::numeric_limits<float>::infinity(); },

      [](Snapshot& s) { s.updates[0].id = entity_id_limit; },
      [](Snapshot& s) { s.removed[0] = no_entity; }};
  ASSERT_TRUE(accepts(sample_snapshot()));
  for (const auto& fault : faults) {
    Snapshot snapshot = sample_snapshot();
    fault(snapshot);
    EXPECT_FALSE(accepts(snapshot)) << &fault - faults.data();
  }

  EXPECT_FALSE(decode_server_message(encode_server_message(Welcome{max_slots})));
  EXPECT_FALSE(
      decode_server_message(encode_server_message(LevelOffer{.size = max_package_bytes + 1})));
}

TEST(Codec, EnumValuesFromANewerPeerPassThrough) {
  const auto team = static_cast<Team>(7);
  const auto player_class = static_cast<PlayerClass>(8);
  const auto phase = static_cast<Phase>(9);
  for (const ServerMessage& message :
       std::vector<ServerMessage>{LevelOffer{.size = 1, .coops = {{team}}},
                                  Bulletin{{{.team = team}},
                                           {{.team = team, .player_class = player_class}},
                                           {},
                                           MatchStatus{phase}}}) {
    const Bytes bytes = encode_server_message(message);
    EXPECT_EQ(encode_server_message(decode_server_message(bytes).value()), bytes);
  }
  for (const ClientMessage& message : std::vector<ClientMessage>{
           Hello{1, 1, "ada", team, player_class}, Choice{team, player_class}}) {
    const Bytes bytes = encode_client_message(message);
    EXPECT_EQ(encode_client_message(decode_client_message(bytes).value()), bytes);
  }

  Snapshot sent = sample_snapshot();
  sent.own.player_class = player_class;
  sent.own.duck = static_cast<Duck>(10);
  sent.own.life = static_cast<Life>(11);
  sent.updates[0].status->team = team;
  Snapshot received;
  ASSERT_TRUE(decode_snapshot(encode(sent), received));
  EXPECT_FALSE(first_difference(received.own, sent.own));
  EXPECT_EQ(received.updates[0].status->team, team);
}

TEST(Codec, OnlyAClientThatReadsAnEventsTickIsSentIt) {
  const Events events{{.type = EventType::killed, .tick = 1234}};
  BulletinWriter writer;
  const auto tick_for = [&](Capabilities reader) {
    const ByteView bytes = writer.encode({events}, reader);
    return std::get<Bulletin>(decode_server_message(Bytes(bytes.begin(), bytes.end())).value())
        .events.at(0)
        .tick;
  };
  EXPECT_EQ(tick_for(Capabilities::all()), 1234);
  EXPECT_EQ(tick_for({}), 0);
}

TEST(Codec, AChunkWithNoBytesIsRefused) {
  Builder out;
  const auto chunk = wire::CreateLevelChunk(out, 1, out.CreateVector(Bytes{}));
  EXPECT_FALSE(decode_server_message(
      finish(out, wire::CreateServerMessage(out, wire::ServerBody::LevelChunk, chunk.Union()))));
}

TEST(Codec, APacketHoldsOneTo32Inputs) {
  InputPacket packet;
  InputPacket decoded;
  for (const std::size_t count : {0, 1, 32, 33}) {
    packet.inputs.resize(count);
    EXPECT_EQ(decode_inputs(encode(packet), decoded), count == 1 || count == 32) << count;
  }
}

TEST(Codec, TheLongestHelloFitsOneDatagramAndALongerOneIsRefused) {
  Hello hello{1,
              1,
              std::string(max_name_bytes, 'n'),
              Team::red,
              PlayerClass::medic,
              std::string(max_password_bytes, 'p'),
              std::string(max_token_bytes, 't')};
  constexpr std::size_t enet_and_seal_bytes = 48;
  EXPECT_LE(encode_client_message(hello).size() + enet_and_seal_bytes, max_datagram_bytes);
  EXPECT_TRUE(decode_client_message(encode_client_message(hello)));
  hello.token += 't';
  EXPECT_FALSE(decode_client_message(encode_client_message(hello)));
}

TEST(Codec, AnUnknownBodyIsIgnoredAndAMissingOneRefused) {
  const auto message = [](int tag, bool with_body) {
    Builder out;
    const auto body = with_body ? wire::CreateGameMessage(out).Union() : 0;
    return decode_client_message(
        finish(out, wire::CreateClientMessage(out, static_cast<wire::ClientBody>(tag), body)));
  };
  EXPECT_TRUE(std::holds_alternative<Ignored>(message(200, true).value()));
  EXPECT_FALSE(message(static_cast<int>(wire::ClientBody::Hello), false));
}

TEST(Codec, ALevelComesBackToTheBitAndABadOneNotAtAll) {
  Bytes package = pack_level(sample_geometry());
  EXPECT_EQ(unpack_level(package)->geometry, sample_geometry());
  package.pop_back();
  EXPECT_FALSE(unpack_level(package));

  Geometry inside_out = sample_geometry();
  std::swap(inside_out.solids[0].bounds.min, inside_out.solids[0].bounds.max);
  EXPECT_FALSE(decode_level(encode_level(inside_out)));
  Geometry crooked = sample_geometry();
  crooked.solids[1].planes[0].normal = {};
  EXPECT_FALSE(decode_level(encode_level(crooked)));
}

TEST(Codec, ALevelWhosePartsNameWhatItLacksIsRefused) {
  const std::vector<std::function<void(Geometry&)>> faults{
      [](Geometry& level) { level.mesh.triangles[1][2] = 4; },
      [](Geometry& level) { level.actuators[0].links[0].target = 2; },
      [](Geometry& level) { level.actuators[0].travel_ms = -1; },
      [](Geometry& level) { level.movers[0].actuator = 2; },
      [](Geometry& level) { level.movers[0].solids.clear(); },
      [](Geometry& level) { level.movers[0].path.clear(); },
      [](Geometry& level) { level.movers[0].path[0].ms = 901; }};
  for (std::size_t i = 0; i < faults.size(); ++i) {
    Geometry level = sample_geometry_with_movers();
    faults[i](level);
    EXPECT_FALSE(decode_level(encode_level(level))) << i;
  }
}

TEST(Codec, APackageThatClaimsToBeHugeIsRefusedUnread) {
  // A Zstandard frame's header, for a single segment of 2^40 bytes.
  const Bytes header{0x28, 0xB5, 0x2F, 0xFD, 0xE0, 0, 0, 0, 0, 0, 1, 0, 0, 1, 0, 0};
  ASSERT_EQ(ZSTD_getFrameContentSize(header.data(), header.size()), 1ULL << 40);
  EXPECT_FALSE(unpack_level(header));
}

TEST(Codec, ALevelThatClientsWouldRefuseIsNotServed) {
  Geometry geometry = sample_geometry();
  geometry.pads.resize(4097, geometry.pads[0]);
  EXPECT_NE(test::error_from([&] { pack_level(geometry); }).find("4096 each of pads"),
            std::string::npos);
}

}  // namespace
}  // namespace tallyho::protocol
