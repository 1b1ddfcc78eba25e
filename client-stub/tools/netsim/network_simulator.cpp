#include "client-stub/tools/netsim/network_simulator.hpp"

#include <cstdio>

#include "shared/util/error.hpp"
#include "shared/util/io/clock.hpp"

namespace tallyho::client {
namespace {

constexpr Seconds longest_wait = 0.05;

void run_relay(const std::stop_token& stop, Relay& relay, const LinkConditions& conditions) {
  const auto pump = [&] {
    relay.wait(clock_seconds(), longest_wait);
    relay.pump(clock_seconds());
  };
  while (!stop.stop_requested()) pump();
  // The clients' goodbyes are still on their way.
  const Seconds end =
      clock_seconds() + (conditions.latency_ms + conditions.jitter_ms) / 2000 + longest_wait;
  while (clock_seconds() < end) pump();
}

}  // namespace

NetworkSimulator::NetworkSimulator(Address server, LinkConditions conditions, std::uint64_t seed)
    : relay_(server, conditions, seed), thread_([this, conditions](const std::stop_token& stop) {
        try {
          run_relay(stop, relay_, conditions);
        } catch (const EnvironmentError& error) {
          std::fprintf(stderr, "the network simulator has stopped: %s\n", error.what());
        }
      }) {}

}  // namespace tallyho::client
