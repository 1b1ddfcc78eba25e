#include "protocol/crypto/noise.hpp"

#include <gtest/gtest.h>
#include <nlohmann/json.hpp>

#include "protocol/transport/link.hpp"
#include "shared/sim/math/random.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/support/files.hpp"

namespace tallyho::crypto {
namespace {

using State = Handshake::State;

Bytes hex_field(const nlohmann::json& object, const std::string& name) {
  return from_hex(object.at(name).get<std::string>()).value();
}

Handshake side_of_vector(const nlohmann::json& vector, Role role) {
  const std::string side = role == Role::initiator ? "init_" : "resp_";
  const auto key = [&](const std::string& name) {
    return KeyPair::from_secret(
        {or_throw(parse_public_key(vector.at(side + name).get<std::string>()))});
  };
  return {role, key("static"), hex_field(vector, side + "prologue"), key("ephemeral")};
}

struct BothSides {
  KeyPair client_key = KeyPair::generate();
  KeyPair server_key = KeyPair::generate();
  std::array<Handshake, 2> sides{Handshake(Role::initiator, client_key, as_bytes("v1")),
                                 Handshake(Role::responder, server_key, as_bytes("v1"))};

  Handshake& writer(int message) { return sides[message % 2]; }
  Handshake& reader(int message) { return sides[1 - message % 2]; }

  /// Whether all of messages `first` to `end` - 1 got through.
  bool exchange(int first, int end) {
    for (int i = first; i < end; ++i) {
      const auto message = writer(i).write(as_bytes("hi"));
      if (!message || !reader(i).read(*message)) return false;
    }
    return true;
  }
};

void expect_transcript(const nlohmann::json& vector) {
  std::array sides{side_of_vector(vector, Role::initiator),
                   side_of_vector(vector, Role::responder)};
  const auto& messages = vector.at("messages");
  for (std::size_t i = 0; i < 3; ++i) {
    const Bytes payload = hex_field(messages[i], "payload");
    const Bytes expected = hex_field(messages[i], "ciphertext");
    EXPECT_EQ(sides[i % 2].write(payload), expected);
    EXPECT_EQ(sides[1 - i % 2].read(expected), payload);
  }
  for (const Handshake& side : sides) {
    EXPECT_EQ(to_hex(side.hash()), vector.at("handshake_hash").get<std::string>());
  }
  std::array ciphers{sides[0].split().value(), sides[1].split().value()};
  for (std::size_t i = 3; i < messages.size(); ++i) {
    const Bytes payload = hex_field(messages[i], "payload");
    Bytes packet(payload.size() + seal_overhead);
    ASSERT_TRUE(ciphers[i % 2].seal(0, payload, packet));
    EXPECT_EQ(Bytes(packet.begin() + counter_bytes, packet.end()),
              hex_field(messages[i], "ciphertext"));
    Bytes buffer(payload.size());
    EXPECT_EQ(ciphers[1 - i % 2].open(0, packet, buffer).status, OpenStatus::ok);
    EXPECT_EQ(buffer, payload);
  }
}

TEST(Noise, MatchesThePublishedVectors) {
  OUTSIDE_FILE_OR_SKIP(path, "vectors/noise_xx.json");
  const auto vectors = nlohmann::json::parse(read_file(path, mebibyte)).at("vectors");
  ASSERT_FALSE(vectors.empty());
  for (const auto& vector : vectors) expect_transcript(vector);
}

// The file was made from fixed keys by another implementation of Noise. It is never changed.
TEST(Noise, GivesTheGoldenTranscriptOfOurOwnLink) {
  const auto golden = nlohmann::json::parse(
      read_file(test::project_file("tests/crypto/golden/handshake.json"), mebibyte));
  EXPECT_EQ(as_text(hex_field(golden, "init_prologue")), protocol::link_prologue);
  expect_transcript(golden);
}

TEST(Noise, EachSideLearnsTheOthersKeyAndGetsOneCipher) {
  BothSides link;
  EXPECT_FALSE(link.sides[0].split());
  ASSERT_TRUE(link.exchange(0, 3));
  EXPECT_EQ(link.sides[0].remote_key(), link.server_key.public_key);
  EXPECT_EQ(link.sides[1].remote_key(), link.client_key.public_key);
  EXPECT_EQ(link.sides[0].hash(), link.sides[1].hash());
  EXPECT_EQ(link.sides[0].state(), State::complete);

  Bytes packet(seal_overhead);
  ASSERT_TRUE(link.sides[0].split()->seal(1, {}, packet));
  EXPECT_EQ(link.sides[1].split()->open(1, packet, {}).status, OpenStatus::ok);
  EXPECT_FALSE(link.sides[0].split());
}

TEST(Noise, FailsOnAnotherPrologue) {
  BothSides link;
  link.sides[1] = Handshake(Role::responder, link.server_key, as_bytes("v2"));
  EXPECT_FALSE(link.exchange(0, 2));
  EXPECT_EQ(link.sides[0].state(), State::failed);
}

TEST(Noise, NeverCompletesAfterAnyByteIsChangedOrCut) {
  Random random(1);
  for (int spoiled = 0; spoiled < 3; ++spoiled) {
    BothSides start;
    ASSERT_TRUE(start.exchange(0, spoiled));
    const Bytes message = start.writer(spoiled).write(as_bytes("hi")).value();
    for (std::size_t i = 0; i < message.size(); ++i) {
      Bytes changed = message;
      changed[i] ^= static_cast<std::uint8_t>(1 << random.below(8));
      for (const ByteView bytes : {ByteView(changed), ByteView(message).first(i)}) {
        BothSides link = start;
        EXPECT_FALSE(link.reader(spoiled).read(bytes) && link.exchange(spoiled + 1, 3));
      }
    }
  }
}

TEST(Noise, RefusesAKeyOfLowOrder) {
  BothSides link;
  ASSERT_TRUE(link.sides[1].read(Bytes(32, 0)));
  EXPECT_FALSE(link.sides[1].write());
}

TEST(Noise, FailsForGoodOutOfTurnOrOverTheSizeLimit) {
  BothSides link;
  EXPECT_FALSE(link.sides[1].write());
  EXPECT_FALSE(link.exchange(0, 1));
  const Bytes huge(max_handshake_message_bytes + 1, 9);
  EXPECT_FALSE(BothSides().sides[0].write(huge));
  EXPECT_FALSE(BothSides().sides[1].read(huge));
}

}  // namespace
}  // namespace tallyho::crypto
