#include <numeric>

#include <gtest/gtest.h>

#include "tests/net/rig.hpp"

namespace tallyho::test {
namespace {

struct Rates {
  double down = 0;
  double up = 0;
};

/// In bytes for each tick.
Rates rates_of(Rig& rig, const TestClient& player, Seconds time) {
  const protocol::Traffic before = player.client->connection().traffic();
  rig.run(time);
  const protocol::Traffic after = player.client->connection().traffic();
  const double ticks = time * rig.match.settings().sim.tick_rate;
  return {static_cast<double>(after.bytes_received - before.bytes_received) / ticks,
          static_cast<double>(after.bytes_sent - before.bytes_sent) / ticks};
}

RigOptions with_foxes(int foxes) {
  RigOptions options;
  options.match.animals.foxes = foxes;
  options.match.animals.chickens = 4 * foxes;
  options.net.near_distance = 65536;
  return options;
}

TEST(Bandwidth, APlayerWhoPredictsRightIsNotSentTheirStateAndRepeatedInputsCostNextToNothing) {
  for (const float latency_ms : {0.0F, 400.0F}) {
    Rig rig(with_foxes(0));
    TestClient& player = rig.join({.latency_ms = latency_ms});
    player.drive = [tick = 0](const client::Client&) mutable {
      return Input{.forward = full_axis, .yaw = wrap_angle(++tick * 500L)};
    };
    rig.run(4);
    const std::uint64_t compared = player.prediction().ticks_compared;
    const Rates rates = rates_of(rig, player, 4);
    EXPECT_LT(rates.down, 66) << latency_ms;
    EXPECT_LT(rates.up, 80) << latency_ms;
    EXPECT_NEAR(static_cast<double>(player.prediction().ticks_compared - compared), 256, 2);
    EXPECT_EQ(player.prediction().mispredictions, 0);
  }
}

TEST(Bandwidth, ACrowdStaysWithinTheSetRate) {
  RigOptions options = with_foxes(400);
  options.net.client_bytes_per_second = 16000;
  Rig rig(options);
  const TestClient& player = rig.join();
  rig.run(6);
  const double down = rates_of(rig, player, 4).down * 64;
  EXPECT_LE(down, 16500);
  EXPECT_GT(down, 11000);
  EXPECT_EQ(player.client->world().tracks().all().size(), rig.match.entities().size());
}

TEST(Bandwidth, OnASlowLinkTheRateFallsUntilLittleQueuesAndThenComesBack) {
  constexpr float idle_ms = 40;
  for (const auto& [options, kilobits] :
       {std::pair(client::ClientOptions{}, 128.0F), {unpacked(), 256}}) {
    const double capacity = kilobits * 1000 / 8;
    Rig rig(with_foxes(options.hello.capabilities.takes_packed() ? 400 : 150));
    TestClient& player = rig.join({.latency_ms = idle_ms}, options);
    player.drive = masher(1, movement_buttons);
    rig.run(3);
    // An input waits to be acknowledged for a round trip, and for the lead that it was sent with.
    std::vector<double> waits_ms;
    rig.each_tick = [&] {
      waits_ms.push_back(player.client->world().predictor().pending() * 1000.0 / 64);
    };
    const auto mean_wait_ms = [&] {
      return std::reduce(waits_ms.begin(), waits_ms.end()) / static_cast<double>(waits_ms.size());
    };
    ASSERT_GT(rates_of(rig, player, 1).down * 64, 1.25 * capacity);
    const double idle_wait_ms = mean_wait_ms();

    player.relay->set_conditions({.latency_ms = idle_ms, .kilobits = kilobits});
    rig.run(4);
    waits_ms.clear();
    EXPECT_GT(rates_of(rig, player, 10).down * 64, capacity / 2);
    // The rate goes on probing for more, so a short queue builds up now and then.
    EXPECT_LE(mean_wait_ms(), idle_wait_ms + 50);
    EXPECT_LE(std::ranges::max(waits_ms), idle_wait_ms + 150);
    EXPECT_EQ(player.prediction().mispredictions, 0);

    player.relay->set_conditions({.latency_ms = idle_ms});
    rig.run(4);
    EXPECT_GT(rates_of(rig, player, 1).down * 64, capacity);
  }
}

TEST(Bandwidth, JitterIsNotTakenForCongestion) {
  const auto rate_on = [](client::LinkConditions link) {
    Rig rig(with_foxes(150));
    const TestClient& player = rig.join(link, unpacked());
    rig.run(3);
    return rates_of(rig, player, 10).down * 64;
  };
  EXPECT_GT(rate_on({.latency_ms = 150, .jitter_ms = 15}), 0.9 * rate_on({.latency_ms = 150}));
  // This one reorders so much that it counts as lossy, which has a floor of its own.
  EXPECT_GT(rate_on(bad_link), 20000);
}

}  // namespace
}  // namespace tallyho::test
