// Players who come by WebSocket, and those who only pretend to.
#include <gmock/gmock.h>

#include "tests/net/web_rig.hpp"
#include "tests/support/files.hpp"

namespace tallyho::test {
namespace {

using protocol::close_code_of;
using protocol::Reason;
using namespace std::string_literals;

RigOptions without_exemptions(int max_per_address) {
  RigOptions options;
  options.net.exempt_loopback = false;
  options.net.max_per_address = max_per_address;
  return options;
}

TEST(WebSocket, SharesAMatchWithEnetAndPredictsExactly) {
  WebRig rig;
  TestClient& web = rig.join_by_web();
  TestClient& native = rig.join(bad_link);
  web.drive = masher(1, movement_buttons);
  native.drive = masher(2, movement_buttons);
  web.client->say("from a browser", false);
  rig.run(5);
  rig.change_map(project_file("tests/scenarios/yard.map"));
  rig.run(5);

  ASSERT_TRUE(web.client->playing());
  EXPECT_EQ(web.client->level().name, "yard");
  EXPECT_GT(web.prediction().ticks_compared, 500);
  EXPECT_EQ(web.prediction().mispredictions, 0);
  EXPECT_EQ(web.client->stats().missed_snapshots, 0);
  EXPECT_EQ(native.count(EventType::chat), 1);
  EXPECT_NE(native.client->world().tracks().find(web.client->slot()), nullptr);
  EXPECT_NE(web.client->world().tracks().find(native.client->slot()), nullptr);
}

TEST(WebSocket, MeasuresTheRoundTripOnBothSides) {
  WebRig rig;
  TestClient& web = rig.join_by_web();
  // It reads and writes once in 8 ticks, or 125 ms, so the server waits for half of that or more.
  rig.each_tick = [&] { web.frozen = rig.match.tick() % 8 != 0; };
  rig.run(8);
  EXPECT_THAT(rig.server.session(0)->round_trip.mean_ms,
              testing::AllOf(testing::Ge(15), testing::Le(141)));
  EXPECT_NEAR(web.client->connection().round_trip_ms(), 113, 15);
}

TEST(WebSocket, TellsEachSideWhyTheOtherWent) {
  WebRig rig({.net = {.bind = "127.0.0.1", .port = 0, .max_players = 2}});
  TestClient& leaver = rig.join_by_web();
  const TestClient& kicked = rig.join_by_web();
  EXPECT_EQ(rig.join_by_web().ending(), Reason::full);

  leaver.client->leave();
  rig.server.disconnect(kicked.client->slot(), {Reason::kicked, "enough"});
  rig.run(0.2);
  EXPECT_EQ(kicked.client->ended()->text, "enough");
  EXPECT_EQ(rig.goodbyes(Reason::left), 1);
  EXPECT_TRUE(rig.server.idle()) << "no goodbye had to time out";
}

TEST(WebSocket, AnAccountMovesFromOneTransportToTheOther) {
  WebRig rig;
  const client::ClientOptions same;
  const TestClient& native = rig.join({}, same);
  EXPECT_TRUE(rig.join_by_web(same).client->playing());
  EXPECT_EQ(native.ending(), Reason::replaced);
}

TEST(WebSocket, DropsSnapshotsThatWouldOnlyQueue) {
  WebRig rig;
  TestClient& web = rig.join_by_web();
  web.frozen = true;
  rig.run(1.5);
  const std::uint64_t sent = rig.server.traffic().bytes_sent;
  rig.run(4);
  EXPECT_LT(rig.server.traffic().bytes_sent - sent, 2000) << "256 snapshots are over 30 kB";

  web.frozen = false;
  rig.run(1);
  const std::uint64_t snapshots = web.client->stats().snapshots;
  rig.run(1);
  EXPECT_EQ(web.client->stats().snapshots - snapshots, 64);
  EXPECT_EQ(web.prediction().mispredictions, 0);
}

TEST(WebSocket, DropsEachKindOfBadStreamAndDisturbsNobody) {
  using enum net::Rejection;
  using namespace protocol::close_code;
  std::string pings;
  std::string empty_fragments = frame(0x02, "");
  for (int count = 0; count < 1100; ++count) {
    pings += frame(0x89, "");
    empty_fragments += frame(0x00, "");
  }
  const std::string half(700, '\1');
  const struct {
    const char* what;
    std::string bytes;
    net::Rejection counted;
    protocol::CloseCode code;
  } cases[] = {
      {"no mask", "\x82\x01\xFE", junk, protocol_error},
      {"text", frame(0x81, "hello"), junk, protocol_error},
      {"a reserved bit", frame(0xC2, "\xFE"), junk, protocol_error},
      {"an unknown opcode", frame(0x83, ""), junk, protocol_error},
      {"a fragment of nothing", frame(0x80, "\xFE"), junk, protocol_error},
      {"no channel", frame(0x82, ""), junk, close_code_of(Reason::bad_message)},
      {"an unknown channel", frame(0x82, "\3abc"), junk, close_code_of(Reason::bad_message)},
      {"a claim of a terabyte", "\x82\xFF\0\0\1\0\0\0\0\0\0\0\0\0a"s, oversized, too_big},
      {"fragments that add up", frame(0x02, half) + frame(0x80, half), oversized, too_big},
      {"a flood of pings", pings, over_rate, close_code_of(Reason::flooding)},
      {"a flood of fragments", empty_fragments, over_rate, close_code_of(Reason::flooding)},
  };

  WebRig rig;
  TestClient& bystander = rig.join_by_web();
  bystander.drive = masher(1, movement_buttons);
  for (const auto& bad : cases) {
    const std::uint64_t before = rig.rejected(bad.counted);
    const RawSocket socket = rig.upgrade();
    socket.send(bad.bytes);
    rig.run(0.1);
    EXPECT_EQ(rig.rejected(bad.counted), before + 1) << bad.what;
    EXPECT_EQ(read_close_code(socket), bad.code) << bad.what;
  }
  EXPECT_EQ(rig.goodbyes(Reason::bad_message), 9);
  EXPECT_EQ(rig.goodbyes(Reason::flooding), 2);
  EXPECT_EQ(bystander.client->stats().missed_snapshots, 0);
  EXPECT_EQ(bystander.prediction().mispredictions, 0);
}

TEST(WebSocket, DropsOneThatStallsInTheMiddleOfAFrame) {
  WebRig rig;
  const RawSocket socket = rig.upgrade();
  const std::string bytes = frame(0x82, std::string(100, '\0'));
  for (std::size_t at = 0; at < 14; ++at) {
    socket.send(bytes.substr(at, 1));
    rig.run(1);
  }
  EXPECT_EQ(rig.goodbyes(Reason::timed_out), 1);
  EXPECT_TRUE(rig.server.idle());
}

TEST(WebSocket, DropsOneThatSendsButNeverReads) {
  WebRig rig({.net = {.bind = "127.0.0.1", .port = 0, .timeout_ms = 2000}});
  const RawSocket socket = rig.upgrade();
  for (int count = 0; count < 5; ++count) {
    socket.send(frame(0x82, "\xFE"));
    rig.run(0.6);
  }
  EXPECT_EQ(rig.goodbyes(Reason::too_slow), 1);
  EXPECT_TRUE(rig.server.idle());
}

TEST(WebSocket, CountsAgainstItsAddressAlongWithEnet) {
  WebRig rig(without_exemptions(2));
  rig.join();
  EXPECT_TRUE(rig.join_by_web().client->playing());
  EXPECT_EQ(rig.join_by_web().ending(), Reason::too_many_connections);
  const RawSocket liar = rig.upgrade("X-Forwarded-For: 203.0.113.9\r\n");
  EXPECT_EQ(read_close_code(liar), close_code_of(Reason::too_many_connections));
}

TEST(WebSocket, BehindATrustedProxyTheForwardedAddressCounts) {
  WebRig rig(without_exemptions(1), {.trusted_proxies = {*parse_ip_range("127.0.0.1")}});
  std::vector<RawSocket> sockets;
  const auto is_refused = [&](const std::string& addresses) {
    const std::uint64_t before = rig.goodbyes(Reason::too_many_connections);
    sockets.push_back(rig.upgrade("X-Forwarded-For: " + addresses + "\r\n"));
    return rig.goodbyes(Reason::too_many_connections) > before;
  };
  EXPECT_FALSE(is_refused("203.0.113.9"));
  EXPECT_FALSE(is_refused("203.0.113.10"));
  EXPECT_TRUE(is_refused("198.51.100.1, 203.0.113.9:4000")) << "the client wrote the first";
  EXPECT_TRUE(is_refused("198.51.100.1\r\nX-Forwarded-For: 203.0.113.9, 127.0.0.1"));
  EXPECT_FALSE(is_refused("2001:db8:0:1::1"));
  EXPECT_TRUE(is_refused("[2001:db8:0:1::2]:4000")) << "one /64";
  EXPECT_FALSE(is_refused("2001:db8:0:2::1"));
}

TEST(WebSocket, TakesMorePlayersThanHttpHasConnections) {
  allow_many_sockets();
  WebRig rig({.net = {.bind = "127.0.0.1", .port = 0, .max_players = 600}});
  std::vector<RawSocket> sockets;
  while (sockets.size() < http::limits::connections + 80) sockets.push_back(rig.upgrade());
  rig.run_tick();
  EXPECT_THAT(rig.server.stats().goodbyes, testing::Each(0));
}

}  // namespace
}  // namespace tallyho::test
