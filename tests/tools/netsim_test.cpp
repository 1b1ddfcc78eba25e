#include <algorithm>

#include <gtest/gtest.h>

#include "client-stub/tools/netsim/relay.hpp"

namespace tallyho::client {
namespace {

constexpr Seconds echo_step = 0.001;

struct Echoes {
  std::vector<int> arrived;          ///< at the server, in the order in which they did
  std::vector<Seconds> round_trips;  ///< of those that came back
};

/// Sends one numbered datagram each step, on a made-up clock, to a server that echoes it.
Echoes echoes_through(LinkConditions conditions, int count, std::uint64_t seed = 1) {
  const UdpSocket client;
  const UdpSocket server;
  Relay relay(server.address(), conditions, seed);
  const auto number_in = [](const Datagram& datagram) {
    return datagram.bytes.at(0) << 8 | datagram.bytes.at(1);
  };
  Echoes echoes;
  for (int step = 0; step < count + 500; ++step) {
    if (step < count) {
      client.send(relay.address(),
                  Bytes{static_cast<std::uint8_t>(step >> 8), static_cast<std::uint8_t>(step)});
    }
    relay.pump(step * echo_step);
    while (const auto datagram = server.receive()) {
      echoes.arrived.push_back(number_in(*datagram));
      server.send(datagram->from, datagram->bytes);
    }
    relay.pump(step * echo_step);
    while (const auto datagram = client.receive())
      echoes.round_trips.push_back((step - number_in(*datagram)) * echo_step);
  }
  return echoes;
}

double mean_run_of_losses(const std::vector<int>& arrived) {
  int lost = 0;
  int runs = 0;
  for (std::size_t i = 1; i < arrived.size(); ++i) {
    const int gap = arrived[i] - arrived[i - 1] - 1;
    lost += gap;
    runs += gap > 0 ? 1 : 0;
  }
  return static_cast<double>(lost) / runs;
}

TEST(NetworkSimulator, LatencyIsTheRoundTripAndKeepsTheOrder) {
  const Echoes echoes = echoes_through({.latency_ms = 150}, 200);
  ASSERT_EQ(echoes.round_trips.size(), 200);
  EXPECT_TRUE(std::ranges::is_sorted(echoes.arrived));
  for (const Seconds round_trip : echoes.round_trips) EXPECT_NEAR(round_trip, 0.151, 0.002);
}

TEST(NetworkSimulator, JitterSpreadsTheRoundTripBothWaysAndReorders) {
  const Echoes echoes = echoes_through({.latency_ms = 150, .jitter_ms = 30}, 2000);
  ASSERT_EQ(echoes.round_trips.size(), 2000);
  EXPECT_FALSE(std::ranges::is_sorted(echoes.arrived));
  EXPECT_NEAR(std::ranges::min(echoes.round_trips), 0.123, 0.003);
  EXPECT_NEAR(std::ranges::max(echoes.round_trips), 0.179, 0.003);
}

TEST(NetworkSimulator, LossAppliesEachWayAndBurstsLeaveItsRateAlone) {
  constexpr int count = 10000;
  for (const float burst : {1.0F, 5.0F}) {
    const Echoes echoes = echoes_through({.loss_percent = 10, .burst = burst}, count);
    EXPECT_NEAR(static_cast<double>(echoes.arrived.size()) / count, 0.9, 0.015);
    EXPECT_NEAR(static_cast<double>(echoes.round_trips.size()) / count, 0.81, 0.02);
    EXPECT_NEAR(mean_run_of_losses(echoes.arrived), burst, 0.15 * burst);
  }
  EXPECT_TRUE(echoes_through({.loss_percent = 100, .burst = 5}, 100).arrived.empty());
}

TEST(NetworkSimulator, HeavyLossInShortBurstsIsStillAsHeavyAsAskedFor) {
  const Echoes echoes = echoes_through({.loss_percent = 80, .burst = 2}, 5000);
  EXPECT_NEAR(static_cast<double>(echoes.arrived.size()) / 5000, 0.2, 0.02);
}

TEST(NetworkSimulator, TheSeedDecidesWhatIsLost) {
  const LinkConditions lossy{.loss_percent = 20};
  EXPECT_EQ(echoes_through(lossy, 100, 7).arrived, echoes_through(lossy, 100, 7).arrived);
  EXPECT_NE(echoes_through(lossy, 100, 7).arrived, echoes_through(lossy, 100, 8).arrived);
}

}  // namespace
}  // namespace tallyho::client
