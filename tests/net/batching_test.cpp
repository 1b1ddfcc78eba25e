#include <gtest/gtest.h>

#include "protocol/transport/enet/framing.hpp"
#include "protocol/transport/enet/server/receive_batch.hpp"
#include "protocol/transport/enet/server/send_batch.hpp"
#include "protocol/transport/enet/server/socket.hpp"
#include "tests/net/rig.hpp"

namespace tallyho::test {
namespace {

/// A host with one peer that it takes to be connected, at a socket that only listens.
struct Sender {
  Sender() {
    host.flush();
    EXPECT_TRUE(catcher.receive()) << "ENet's connect";
    peer.state = ENET_PEER_STATE_CONNECTED;
    peer.outgoingPeerID = 0x123;
    peer.outgoingSessionID = 2;
  }

  void post(ByteView packet) { std::ranges::copy(packet, batch.add(peer, packet.size()).begin()); }

  client::UdpSocket catcher;
  protocol::Host host{protocol::open_server_host({loopback_ip}), 0,
                      [](Address, ByteView) { return false; }};
  protocol::SendBatch batch{host};
  ENetPeer& peer = host.connect(catcher.address(), 0);
};

TEST(Batching, ADatagramIsTheOneThatENetWouldHaveSent) {
  const Bytes packet(300, 7);
  Sender by_enet;
  Sender by_batch;
  for (int i = 0; i < 3; ++i) {
    enet_peer_send(&by_enet.peer, static_cast<std::uint8_t>(protocol::Channel::state),
                   enet_packet_create(packet.data(), packet.size(), ENET_PACKET_FLAG_UNSEQUENCED));
    by_enet.host.flush();
    by_batch.post(packet);
    by_batch.batch.flush();
    EXPECT_EQ(by_batch.catcher.receive().value().bytes, by_enet.catcher.receive().value().bytes);
  }
  EXPECT_EQ(by_batch.host.traffic().bytes_sent, by_enet.host.traffic().bytes_sent);
  EXPECT_EQ(by_batch.host.traffic().datagrams_sent, by_enet.host.traffic().datagrams_sent);
}

TEST(Batching, ADatagramThatTheSystemRefusesLosesNoOther) {
  Sender sender;
  const auto is_refused = [](int number) { return number % 64 == 0 || number % 10 == 3; };
  for (std::uint8_t number = 0; number < 100; ++number) {
    sender.peer.address.port = is_refused(number) ? 0 : sender.catcher.address().port;
    sender.post({&number, 1});
  }
  sender.batch.flush();
  for (int number = 0; number < 100; ++number) {
    if (is_refused(number)) continue;
    EXPECT_EQ(sender.catcher.receive().value().bytes.back(), number);
  }
  EXPECT_FALSE(sender.catcher.receive());
}

TEST(Batching, ASnapshotSharesTheDatagramOfABulletin) {
  Rig rig;
  const TestClient& player = rig.join();
  rig.run(1);
  const std::uint64_t datagrams = rig.server.traffic().datagrams_sent;
  const std::uint64_t snapshots = rig.server.stats().snapshots;
  rig.each_tick = [&] { rig.commands.emplace_back(game::command::Say{no_entity, "hello"}); };
  rig.run(4);
  EXPECT_GT(player.count(EventType::chat), 200);
  // Some 60 bulletins went. The few to spare are for ENet's pings.
  EXPECT_LT(rig.server.traffic().datagrams_sent - datagrams,
            rig.server.stats().snapshots - snapshots + 30);
}

TEST(Batching, LoneInputsAreReadTogetherAndAllElseIsLeftToENet) {
  Sender sender;
  int seen_by_enet = 0;
  protocol::Host server(protocol::open_server_host({loopback_ip}), 0, [&](Address, ByteView) {
    ++seen_by_enet;
    return false;
  });
  protocol::ReceiveBatch inputs(server, std::nullopt);
  sender.peer.address = protocol::to_enet(server.address());
  for (int i = 0; i < 50; ++i) sender.post(as_bytes("input"));
  sender.batch.flush();
  // A query, a datagram with more than it says, and one that is too short to say anything.
  for (const Bytes& other :
       {Bytes(9, 0xFF), Bytes{0, 0, 0x49, 1, 0, 0, 0, 1, 0, 1, 7, 7}, Bytes{0}})
    sender.host.send_raw(server.address(), other);

  const auto datagrams = inputs.receive();
  ASSERT_EQ(datagrams.size(), 50);
  EXPECT_EQ(datagrams.back().from, sender.host.address());
  EXPECT_EQ(as_text(datagrams.back().bytes.last(5)), "input");
  server.receive(0, 100);
  EXPECT_EQ(seen_by_enet, 3);
  EXPECT_EQ(server.traffic().datagrams_received, 53);
}

TEST(Batching, ENetsWindowKeepsUpWithTheInputsThatPassItBy) {
  constexpr int window = ENET_PEER_UNSEQUENCED_WINDOW_SIZE;
  ENetPeer peer{};
  const auto window_after = [&](int group) {
    protocol::note_bypassed(peer, {{}, static_cast<std::uint16_t>(group)});
    return peer.incomingUnsequencedGroup;
  };
  EXPECT_EQ(window_after(window - 1), 0);
  EXPECT_EQ(window_after(window + 1), window);
  EXPECT_EQ(window_after(window - 1), window) << "a late one";
  peer.incomingUnsequencedGroup = 65536 - window;
  EXPECT_EQ(window_after(3), 0);
}

}  // namespace
}  // namespace tallyho::test
