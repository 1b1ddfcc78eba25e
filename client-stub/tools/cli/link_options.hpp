// The flags that `replay` and `bots` share: the server, and the link to it.
#pragma once

#include <memory>

#include "client-stub/library/client.hpp"
#include "client-stub/tools/netsim/network_simulator.hpp"
#include "shared/util/io/command_line.hpp"

namespace tallyho::client {

/// As resolve_address, but it also takes the 0.0.0.0 that a server prints as its address.
Address find_server(std::string_view text, int usual_port = default_port);

/// The flags that every command has: where the server is, and what lies on the way.
class LinkOptions {
 public:
  /// This object must outlive the command's run.
  void add_to(Subcommand& command);

  /// Finds the server, and starts the network simulator if there is to be one. Call it once.
  ClientOptions open();

  /// "Tallyho (127.0.0.1:27960) at 64 Hz, with 150 ± 30 ms of latency and 5% loss added".
  std::string describe(std::string_view server_name, int tick_rate) const;

  const std::string& server() const { return server_; }
  const std::string& level_cache() const { return level_cache_; }
  std::uint64_t seed() const { return seed_; }
  bool json() const { return json_; }

 private:
  protocol::Connector open_udp();
  protocol::Connector open_websocket() const;

  std::string server_ = "127.0.0.1:27960";
  std::string level_cache_;
  LinkConditions conditions_;
  int seed_ = 1;
  bool json_ = false;
  ClientOptions client_;
  std::unique_ptr<NetworkSimulator> bad_network_;
};

}  // namespace tallyho::client
