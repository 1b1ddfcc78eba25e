#include <cstring>

#include <gtest/gtest.h>

#include "protocol/transport/enet/connect_reply.hpp"
#include "protocol/transport/enet/host.hpp"
#include "protocol/transport/enet/server/socket.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "tests/net/rig.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

using net::Rejection;
using protocol::Channel;

/// A connect as ENet writes it.
Bytes enet_connect(std::uint32_t cookie) {
  const client::UdpSocket catcher;
  protocol::Host host(protocol::open_server_host({loopback_ip}), 0,
                      [](Address, ByteView) { return false; });
  host.connect(catcher.address(), cookie);
  host.flush();
  std::optional<client::Datagram> sent;
  while (!sent) sent = catcher.receive();
  return sent->bytes;
}

/// Gets its cookie as a client with a stock ENet must: from the challenge to a server query.
std::uint32_t cookie_for(Rig& rig, const client::UdpSocket& socket) {
  socket.send(rig.address(), as_bytes("\xFF\xFF\xFF\xFFU\xFF\xFF\xFF\xFF"));
  rig.run_tick();
  std::uint32_t cookie = 0;
  std::memcpy(&cookie, &socket.receive().value().bytes.at(5), sizeof cookie);
  return cookie;
}

/// Takes one of the server's connections, and says no more.
void abandon_enet_handshake(Rig& rig, const client::UdpSocket& socket) {
  socket.send(rig.address(), enet_connect(cookie_for(rig, socket)));
}

void expect_undisturbed(const TestClient& player) {
  EXPECT_TRUE(player.client->playing());
  EXPECT_EQ(player.prediction().mispredictions + player.prediction().corrections(), 0);
}

bool holds(const Bytes& bytes, std::string_view text) {
  return as_text(bytes).find(text) != std::string_view::npos;
}

TEST(Limits, ACaptureShowsNoNameChatOrPassword) {
  Rig rig;
  client::ClientOptions options;
  options.hello.name = "Reynardine";
  options.hello.password = "open sesame";
  TestClient& player = rig.add({}, options);
  Bytes capture;
  player.relay->set_tap([&](Bytes& datagram, bool) {
    capture.insert(capture.end(), datagram.begin(), datagram.end());
  });
  rig.run(1);
  player.client->say("meet at the barn");
  rig.run(1);
  EXPECT_EQ(player.events.back().text, "meet at the barn");
  EXPECT_EQ(player.client->scoreboard().standings.at(0).name, "Reynardine");
  EXPECT_GT(capture.size(), 10000);
  for (const char* secret : {"Reynard", "sesame", "the barn", "movement.speed"})
    EXPECT_FALSE(holds(capture, secret)) << secret;
}

TEST(Limits, AnUnprovenAddressGetsFewerBytesThanItSentAndNoConnection) {
  Rig rig;
  const client::UdpSocket stranger;
  const Bytes connect = enet_connect(12345);
  stranger.send(rig.address(), connect);
  rig.run(10);
  const auto answer = stranger.receive();
  ASSERT_TRUE(answer);
  EXPECT_LT(answer->bytes.size(), connect.size());
  EXPECT_EQ(protocol::decode_connect_reply(answer->bytes)->kind,
            protocol::ConnectReply::Kind::cookie);
  EXPECT_FALSE(stranger.receive());
  EXPECT_TRUE(rig.server.idle());
}

TEST(Limits, ACookieIsGoodOnlyForItsAddressAndForAMinute) {
  const protocol::Cookies cookies;
  const std::uint32_t cookie = cookies.issue({IpAddress::v4(1), 2}, 1000);
  EXPECT_TRUE(cookies.accepts(cookie, {IpAddress::v4(1), 2}, 1029));
  EXPECT_FALSE(cookies.accepts(cookie, {IpAddress::v4(1), 2}, 1061));
  EXPECT_FALSE(cookies.accepts(cookie, {IpAddress::v4(1), 3}, 1000));
  EXPECT_FALSE(cookies.accepts(cookie, {IpAddress::v4(2), 2}, 1000));
  EXPECT_FALSE(protocol::Cookies().accepts(cookie, {IpAddress::v4(1), 2}, 1000));
}

TEST(Limits, AbandonedHandshakesDoNotKeepARealClientOut) {
  RigOptions options;
  options.net.max_players = 8;
  Rig rig(options);
  const TestClient& resident = rig.join();
  const std::size_t capacity = options.net.max_players + net::limits::spare_connections;

  std::deque<client::UdpSocket> sockets(2 * capacity);
  for (const client::UdpSocket& socket : sockets) {
    abandon_enet_handshake(rig, socket);
    rig.run(0.005);
  }
  // These get as far as an encrypted link, and never say hello.
  std::deque<client::Connection> mutes;
  for (std::size_t i = 0; i < 2 * capacity; ++i) {
    client::Connection& mute = mutes.emplace_back(or_throw(client::Connection::open(
        {protocol::enet_connector(rig.address())}, std::nullopt, rig.now)));
    ASSERT_TRUE(rig.run_until(
        [&] {
          mute.receive(rig.now);
          while (mute.next_message()) {
          }
          mute.flush();
          return mute.established();
        },
        2));
  }
  const TestClient& real = rig.add({.latency_ms = 150});
  EXPECT_TRUE(rig.run_until([&] { return real.client->playing(); }, 2));
  expect_undisturbed(resident);
}

TEST(Limits, AHalfOpenPeerIsFreedInFiveSeconds) {
  Rig rig;
  const client::UdpSocket socket;
  abandon_enet_handshake(rig, socket);
  rig.run(4.9);
  EXPECT_FALSE(rig.server.idle());
  rig.run(0.2);
  EXPECT_TRUE(rig.server.idle());
}

TEST(Limits, AConnectionThatNeverSaysHelloIsEnded) {
  Rig rig;
  auto mute = or_throw(
      client::Connection::open({protocol::enet_connector(rig.address())}, std::nullopt, rig.now));
  const Seconds start = rig.now;
  EXPECT_TRUE(rig.run_until(
      [&] {
        mute.receive(rig.now);
        while (mute.next_message()) {
        }
        mute.flush();
        return mute.ended().has_value();
      },
      30));
  EXPECT_NEAR(rig.now - start, net::limits::handshake_time, 0.2);
}

TEST(Limits, OneAddressGetsOnlySoManyConnectionsUnlessItIsExempt) {
  RigOptions options;
  options.net.max_per_address = 2;
  options.net.exempt_loopback = false;
  const auto third_is_refused = [&] {
    Rig rig(options);
    rig.join();
    rig.join();
    const TestClient& third = rig.add();
    rig.run(2);
    return third.ending() == protocol::Reason::too_many_connections;
  };
  EXPECT_TRUE(third_is_refused());
  options.net.exempt_ranges = {*parse_ip_range("127.0.0.0/24")};
  EXPECT_FALSE(third_is_refused());
}

TEST(Limits, OneAddressMayConnectOnlySoOften) {
  RigOptions options;
  options.net.max_per_address = 1000;
  options.net.exempt_loopback = false;
  Rig rig(options);
  std::deque<client::UdpSocket> sockets(60);
  for (const client::UdpSocket& socket : sockets) {
    abandon_enet_handshake(rig, socket);
    rig.run(1.0 / 64);
  }
  EXPECT_NEAR(static_cast<double>(rig.rejected(Rejection::over_rate)), 60 - 32 - 4, 1);
}

TEST(Limits, ACrowdThatHasTheLevelAtOnceEntersOverSeveralTicks) {
  Rig rig;
  rig.levels = std::make_shared<client::LevelCache>();
  rig.accounts.xp.reset();
  for (int i = 0; i < 40; ++i) rig.add();
  rig.run(1);
  rig.accounts.xp = 0;
  for (const int players : {16, 32, 40}) {
    rig.run_tick();
    EXPECT_EQ(rig.match.players().size(), players);
  }
}

TEST(Limits, JunkOfEverySizeIsCountedAndDisturbsNobody) {
  Rig rig;
  TestClient& player = rig.join();
  player.drive = masher(1, movement_buttons);
  const client::UdpSocket stranger;
  Random random(1);
  std::uint64_t sent = 0;
  rig.each_tick = [&] {
    // An empty datagram cuts one of ENet's reads short.
    for (int i = 0; i < 300; ++i) {
      Bytes junk(i % 50 == 0 ? 5000 : i % 10 == 0 ? 0 : 1 + random.below(100));
      for (std::uint8_t& byte : junk) byte = static_cast<std::uint8_t>(random.next());
      stranger.send(rig.address(), junk);
      sent += junk.empty() ? 0 : 1;
    }
  };
  rig.run(1);
  rig.each_tick = [] {};
  rig.run(0.1);
  expect_undisturbed(player);
  EXPECT_GT(rig.rejected(Rejection::oversized), 0);
  // A small socket buffer may lose some before the server sees them.
  EXPECT_GT(rig.rejected(Rejection::junk) + rig.rejected(Rejection::oversized), sent / 2);
}

TEST(Limits, ADatagramTooLongForENetIsCountedLikeAnyOther) {
  Rig rig;
  const client::UdpSocket stranger;
  for (const int size : {1201, 4096, 4097, 60000}) stranger.send(rig.address(), Bytes(size, 1));
  rig.run_tick();
  EXPECT_EQ(rig.rejected(Rejection::oversized), 4);
  // What is counted here is also charged to the tick's budget for reading.
  EXPECT_EQ(rig.server.traffic().datagrams_received, 4);
}

TEST(Limits, AQuerysChallengeServesAsACookieAsTheManualSays) {
  Rig rig;
  const client::UdpSocket socket;
  abandon_enet_handshake(rig, socket);
  rig.run_tick();
  EXPECT_EQ(socket.receive().value().bytes.at(4) & ENET_PROTOCOL_COMMAND_MASK,
            ENET_PROTOCOL_COMMAND_VERIFY_CONNECT);
  const std::string manual = read_file(project_file("docs/protocol.md"), mebibyte);
  for (const char* term : {"A2S_PLAYER", "ENet-CSharp"})
    EXPECT_NE(manual.find(term), manual.npos) << term;
}

TEST(Limits, AlteredTruncatedAndReplayedPacketsAreDroppedAndCounted) {
  Rig rig;
  TestClient& player = rig.join();
  player.drive = masher(2, movement_buttons);
  rig.run(1);
  constexpr std::size_t framing = 2 + sizeof(ENetProtocolSendUnsequenced);
  int count = 0;
  Bytes earlier;
  player.relay->set_tap([&](Bytes& datagram, bool to_server) {
    const bool lone_input =
        to_server && (datagram[0] & 0x80) == 0 &&
        (datagram[2] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED;
    if (!lone_input) return;
    const int turn = ++count % 8;
    if (turn == 1) earlier.assign(datagram.begin() + framing, datagram.end());
    if (turn == 2) datagram.back() ^= 1;
    if (turn == 4) datagram.pop_back();
    if (turn == 6) {
      // An old payload under a fresh ENet header, which ENet itself cannot tell from new.
      datagram.resize(framing);
      datagram[framing - 1] = static_cast<std::uint8_t>(earlier.size());
      datagram.insert(datagram.end(), earlier.begin(), earlier.end());
    }
  });
  rig.run(2);
  EXPECT_GT(rig.rejected(Rejection::forged), 5);
  EXPECT_GT(rig.rejected(Rejection::junk), 5);
  EXPECT_GT(rig.rejected(Rejection::replayed), 5);
  expect_undisturbed(player);
}

TEST(Limits, RandomDamageToOneClientsDatagramsTouchesNobodyElse) {
  Rig rig;
  const TestClient& bystander = rig.join();
  Random random(3);
  for (int victim = 0; victim < 6; ++victim) {
    rig.add().relay->set_tap([&](Bytes& datagram, bool) {
      if (random.chance(0.1F))
        datagram[random.below(std::min<std::size_t>(datagram.size(), 24))] =
            static_cast<std::uint8_t>(random.next());
    });
  }
  rig.run(10);
  expect_undisturbed(bystander);
}

TEST(Limits, AFragmentedMessageNeverArrives) {
  Rig rig;
  TestClient& player = rig.join();
  player.client->connection().send(protocol::Chat{std::string(5000, 'x')});
  rig.run(1);
  EXPECT_GT(rig.rejected(Rejection::oversized), 0);
  EXPECT_EQ(player.count(EventType::chat), 0);
}

TEST(Limits, AMalformedMessageEndsItsConnectionAndMalformedInputIsDropped) {
  Rig rig;
  TestClient& player = rig.join();
  player.client->connection().send(Channel::state, as_bytes("not a FlatBuffer"));
  player.client->connection().send(protocol::Ignored{});
  rig.run(0.5);
  EXPECT_EQ(rig.rejected(Rejection::malformed), 1);
  expect_undisturbed(player);
  player.client->connection().send(Channel::control, as_bytes("not a FlatBuffer"));
  rig.run(0.5);
  EXPECT_EQ(player.ending(), protocol::Reason::bad_message);
}

TEST(Limits, AFloodOfMessagesEndsItsConnection) {
  Rig rig;
  TestClient& player = rig.join();
  for (int i = 0; i < 60; ++i) player.client->say("spam");
  rig.run(2);
  EXPECT_EQ(player.ending(), protocol::Reason::flooding);
}

TEST(Limits, AFloodOfInputIsDropped) {
  Rig rig;
  TestClient& player = rig.join();
  rig.each_tick = [&] {
    for (int i = 0; i < 60; ++i) {
      player.client->connection().send(Channel::state, as_bytes("x"));
      player.client->connection().flush();
    }
  };
  rig.run(2);
  EXPECT_LT(rig.rejected(Rejection::malformed), 1000 + 2 * 500);
  EXPECT_GT(rig.rejected(Rejection::over_rate), 5000);
}

TEST(Limits, AClientThatStopsReadingIsDroppedBeforeItsQueueGrowsLarge) {
  Rig rig;
  TestClient& player = rig.join();
  player.relay->set_tap([](Bytes& datagram, bool to_server) {
    if (!to_server) datagram.assign(1, 0);
  });
  std::size_t largest = 0;
  rig.each_tick = [&] {
    const auto session = rig.server.session(0);
    if (!session) return;
    largest = std::max(largest, session->backlog_bytes);
    rig.commands.resize(16, game::command::Say{no_entity, std::string(200, 'x')});
  };
  EXPECT_TRUE(rig.run_until([&] { return rig.match.players().empty(); }, 5));
  EXPECT_EQ(rig.server.stats().goodbyes[index_of(protocol::Reason::too_slow)], 1);
  EXPECT_LT(largest, net::limits::backlog_bytes_per_connection + 32768);
}

TEST(Limits, AClientThatNeverLoadsTheLevelLosesItsSlot) {
  Rig rig;
  auto idler = or_throw(client::Connection::open({protocol::enet_connector(rig.address())},
                                                 client::ClientOptions{}.hello, rig.now));
  EXPECT_TRUE(rig.run_until(
      [&] {
        idler.receive(rig.now);
        while (idler.next_message()) {
        }

        idler.flush();
        return idler.ended().has_value();
      },
      net::limits::level_stall_time + 2));
  EXPECT_EQ(idler.ended()->reason, protocol::Reason::too_slow);
}

}  // namespace
}  // namespace tallyho::test
