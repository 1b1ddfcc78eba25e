// Joining and staying connected where the link, the clock or the machine makes that hard.
#include <chrono>

#include <enet/enet.h>
#include <gtest/gtest.h>
#include <net/if.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/time.h>
#include <unistd.h>

#include "shared/sim/math/random.hpp"
#include "shared/util/error.hpp"
#include "tests/net/rig.hpp"

namespace {

/// Added to the wall clock's next reading, as if the process had been descheduled just before it.
std::function<int()> wall_clock_pause_ms;  // NOLINT(*-avoid-non-const-global-variables)

}  // namespace

// ENet's only clock.
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): libc's are reserved
extern "C" [[gnu::visibility("default")]] int gettimeofday(timeval* time, void* /*zone*/) noexcept {
  static std::chrono::microseconds paused{};
  if (wall_clock_pause_ms) paused += std::chrono::milliseconds(wall_clock_pause_ms());
  const auto now = std::chrono::system_clock::now().time_since_epoch() + paused;
  const auto micros = std::chrono::duration_cast<std::chrono::microseconds>(now).count();
  *time = {micros / 1000000, micros % 1000000};
  return 0;
}

namespace tallyho::test {
namespace {

int count_playing(const Rig& rig) {
  return static_cast<int>(std::ranges::count_if(
      rig.players, [](const TestClient& player) { return player.client->playing(); }));
}

int joins_of_48(client::LinkConditions link) {
  Rig rig;
  for (int i = 0; i < 48; ++i) rig.add(link);
  rig.run_until([&] { return count_playing(rig) == 48; }, 60);
  return count_playing(rig);
}

TEST(Joining, EverybodyGetsInOverASlowLinkThatLosesAQuarter) {
  EXPECT_EQ(joins_of_48({.latency_ms = 300, .jitter_ms = 60, .loss_percent = 25}), 48);
}

TEST(Joining, EverybodyGetsInOverALinkThatLosesInBursts) {
  EXPECT_EQ(joins_of_48({.latency_ms = 150, .loss_percent = 10, .burst = 5}), 48);
}

// The server forgets the handshake during the longer cut, so the client must start over.
TEST(Joining, OutlastsACutAtAnyStep) {
  constexpr client::LinkConditions link{.latency_ms = 100};
  for (const Seconds cut : {3.0, 7.0}) {
    Rig rig;
    for (int step = 0; step < 16; ++step) {
      rig.add(link);
      rig.run(0.05);
    }
    for (const TestClient& player : rig.players) player.relay->set_conditions(blackout);
    rig.run(cut);
    for (const TestClient& player : rig.players) player.relay->set_conditions(link);
    rig.run(10);
    EXPECT_EQ(count_playing(rig), 16) << cut;
    EXPECT_EQ(rig.match.players().size(), 16) << cut;
  }
}

TEST(Joining, IsGivenUpWhenNothingAnswers) {
  Rig rig;
  const TestClient& player = rig.add(blackout);
  rig.run(9.9);
  EXPECT_FALSE(player.ending());
  rig.run(0.2);
  EXPECT_EQ(player.ending(), protocol::Reason::timed_out);
}

TEST(Joining, IsGivenUpWhenTheServerAnswersButNeverLetsUsIn) {
  Rig rig;
  const TestClient& player = rig.add();
  // Only the cookie gets through.
  player.relay->set_tap([](Bytes& datagram, bool to_server) {
    if (!to_server && datagram.front() != 0xFF) datagram.assign(1, 0);
  });
  rig.run(41);
  EXPECT_EQ(player.ending(), protocol::Reason::timed_out);
}

TEST(Clocks, AStepOfTheWallClockGoesUnnoticed) {
  constexpr std::uint32_t hour_ms = 3600000;
  for (const std::uint32_t step : {hour_ms, -hour_ms}) {
    Rig rig;
    const TestClient& player = rig.join({.latency_ms = 400, .loss_percent = 10});
    rig.each_tick = [&] { player.client->say("keeps a reliable packet in flight"); };
    rig.run(0.1);
    rig.each_tick = [] {};
    // ENet's clock is the wall clock less a base, so moving the base is the same as a step.
    enet_time_set(enet_time_get() + step);
    rig.run(15);
    EXPECT_TRUE(player.client->playing());
    EXPECT_NEAR(player.client->connection().round_trip_ms(), 400, 40);
  }
}

// With our clock standing still nothing is resent, so one ignored acknowledgement stalls a join.
TEST(Clocks, APauseInsideENetLosesNoAcknowledgement) {
  Rig rig;
  Random random(1);
  wall_clock_pause_ms = [&] { return random.chance(0.2F) ? 3 : 0; };
  int established = 0;
  for (int i = 0; i < 20; ++i) {
    auto connection = or_throw(
        client::Connection::open({protocol::enet_connector(rig.address())}, std::nullopt, 0));
    for (int round = 0; round < 20 && !connection.established(); ++round) {
      rig.run_tick();
      connection.receive(0);
      while (connection.next_message()) continue;
      connection.flush();
    }
    established += connection.established() ? 1 : 0;
  }
  wall_clock_pause_ms = nullptr;
  EXPECT_EQ(established, 20);
}

TEST(Clocks, AStepOfAClientsOwnClockDoesNotEndItsConnection) {
  Rig rig;
  TestClient& player = rig.join();
  player.frozen = true;
  player.client->receive(rig.now);
  player.client->receive(rig.now + 3600);
  rig.each_tick = [&] {
    player.client->receive(rig.now + 3600);
    while (player.client->wants_input()) player.client->advance({});
    player.client->send();
  };
  rig.run(15);
  EXPECT_TRUE(player.client->playing());
  EXPECT_LT(player.client->world().predictor().pending(), 20);
}

/// Moves this process to a network that has only loopback, where 0.0.0.0 is open to nobody else.
bool enter_private_network() {
  if (unshare(CLONE_NEWNET) != 0 && unshare(CLONE_NEWUSER | CLONE_NEWNET) != 0) return false;
  const client::UdpSocket socket({any_ip, 0});
  ifreq loopback{{"lo"}};
  loopback.ifr_flags = IFF_UP;
  return ioctl(socket.descriptor(), SIOCSIFFLAGS, &loopback) == 0;
}

TEST(Addresses, AServerOnAllOfThemAnswersFromTheOneThatWasAsked) {
  if (!enter_private_network()) GTEST_SKIP() << "this user cannot make a network namespace";
  RigOptions options;
  options.net.bind = "0.0.0.0";
  Rig rig(options);
  // More than it holds at once: one that is no longer in use gives way.
  for (std::uint32_t last_byte = 1; last_byte <= 20; ++last_byte) {
    rig.server_ip = IpAddress::v4(0x7F000000 + last_byte);
    const TestClient& player = rig.add();
    ASSERT_TRUE(rig.run_until([&] { return player.client->playing(); }, 0.2)) << last_byte;
    if (last_byte > 2) player.client->leave();
  }
  rig.run(11);
  EXPECT_EQ(count_playing(rig), 2);

  options.net.port = rig.address().port;
  for (const char* taken : {"0.0.0.0", "127.0.0.1", "127.0.0.99"}) {
    options.net.bind = taken;
    EXPECT_THROW(Rig{options}, EnvironmentError) << taken;
  }
}

}  // namespace
}  // namespace tallyho::test
