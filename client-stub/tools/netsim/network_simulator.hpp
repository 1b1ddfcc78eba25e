// The simulated link that --latency, --jitter and --loss put before a server.
#pragma once

#include <thread>

#include "client-stub/tools/netsim/relay.hpp"

namespace tallyho::client {

/// A Relay that runs in real time, on a thread of its own.
class NetworkSimulator {
 public:
  /// Throws EnvironmentError.
  NetworkSimulator(Address server, LinkConditions conditions, std::uint64_t seed);

  Address address() const { return relay_.address(); }

 private:
  Relay relay_;
  std::jthread thread_;
};

}  // namespace tallyho::client
