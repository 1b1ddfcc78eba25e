#include "protocol/crypto/cipher.hpp"

#include <set>

#include <gtest/gtest.h>

#include "shared/sim/math/random.hpp"

namespace tallyho::crypto {
namespace {

struct CipherTest : testing::Test {
  Secret up = Secret::random();
  Secret down = Secret::random();
  Cipher client{up, down};
  Cipher server{down, up};
  Bytes buffer = Bytes(64);

  Bytes sealed(ChannelId channel, std::string_view text = "tally ho") {
    Bytes packet(text.size() + seal_overhead);
    EXPECT_TRUE(client.seal(channel, as_bytes(text), packet));
    return packet;
  }
  OpenStatus opened(ChannelId channel, ByteView packet) {
    return server.open(channel, packet, buffer).status;
  }
};

TEST_F(CipherTest, HidesAMessageAndOpensItOnce) {
  const Bytes packet = sealed(0);
  EXPECT_EQ(to_hex(packet).find(to_hex(as_bytes("tally"))), std::string::npos);
  EXPECT_EQ(to_hex(server.open(0, packet, buffer).message), to_hex(as_bytes("tally ho")));
  EXPECT_EQ(opened(0, packet), OpenStatus::replayed);
}

TEST_F(CipherTest, TheNonceIsTheLaneAboveALittleEndianCounter) {
  client = Cipher(up, down, 0x01020304);
  Bytes expected{4, 3, 2, 1};
  expected.resize(seal_overhead + 1);
  encrypt(up, 0x0000000501020304, {}, as_bytes("x"), &expected[counter_bytes]);
  EXPECT_EQ(sealed(5, "x"), expected);
}

TEST_F(CipherTest, ForgeriesAreRefusedAndDoNotMoveTheWindow) {
  const Bytes packet = sealed(0);
  for (std::size_t i = 0; i < packet.size(); ++i) {
    Bytes changed = packet;
    changed[i] ^= 0x80;
    EXPECT_EQ(opened(0, changed), OpenStatus::forged);
    EXPECT_EQ(opened(0, ByteView(packet).first(i)), OpenStatus::forged);
  }
  EXPECT_EQ(opened(1, packet), OpenStatus::forged);
  EXPECT_EQ(opened(max_channels, packet), OpenStatus::forged);
  EXPECT_EQ(client.open(0, packet, buffer).status, OpenStatus::forged) << "reflected";
  EXPECT_EQ(opened(0, sealed(0, std::string(buffer.size() + 1, 'x'))), OpenStatus::forged);
  EXPECT_EQ(opened(0, packet), OpenStatus::ok);
}

TEST_F(CipherTest, ABusyLaneDoesNotAgeAnother) {
  const Bytes held_up = sealed(1);
  for (std::size_t i = 0; i < 3 * replay_window; ++i) {
    ASSERT_EQ(opened(0, sealed(0)), OpenStatus::ok);
  }
  EXPECT_EQ(opened(1, held_up), OpenStatus::ok);
}

TEST_F(CipherTest, InAnyOrderEachPacketInTheWindowOpensExactlyOnce) {
  std::vector<Bytes> packets(4000);
  for (Bytes& packet : packets) packet = sealed(0);
  Random random(7);
  std::set<std::size_t> seen{0};
  ASSERT_EQ(opened(0, packets[0]), OpenStatus::ok);
  for (std::size_t now = 0; now < 3000; ++now) {
    const std::size_t index = now + random.below(2 * replay_window);
    const bool fresh = index + replay_window > *seen.rbegin() && seen.insert(index).second;
    ASSERT_EQ(opened(0, packets[index]), fresh ? OpenStatus::ok : OpenStatus::replayed);
  }
}

TEST_F(CipherTest, RefusesToSealPastTheLastCounterOrWithoutRoom) {
  client = Cipher(up, down, 0xFFFFFFFF);
  EXPECT_FALSE(client.seal(max_channels, {}, buffer));
  EXPECT_FALSE(client.seal(0, Bytes(buffer.size() - seal_overhead + 1), buffer));
  EXPECT_EQ(opened(0, sealed(0)), OpenStatus::ok);
  EXPECT_FALSE(client.seal(0, {}, buffer));
  EXPECT_TRUE(client.seal(1, {}, buffer));
}

}  // namespace
}  // namespace tallyho::crypto
