#include "client-stub/tools/cli/link_options.hpp"

#include <limits>

#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"

namespace tallyho::client {

Address find_server(std::string_view text, int usual_port) {
  Address address = or_throw(resolve_address(text, usual_port));
  // It means this machine, and the answers come from loopback.
  address = reachable(address);
  return address;
}

void LinkOptions::add_to(Subcommand& command) {
  command.option("--connect HOST:PORT", server_, "The server.");
  command.option("--latency MS", conditions_.latency_ms, {0, 5000}, "Added to the round trip.");
  command.option("--jitter MS", conditions_.jitter_ms, {0, 5000},
                 "The round trip varies by up to this, either way, which reorders datagrams.");
  command.option("--loss PERCENT", conditions_.loss_percent, {0, 100},
                 "Datagrams lost, in each direction.");
  command.option("--burst N", conditions_.burst, {1, 1000},
                 "How many are lost in a row, on average.");
  command.option("--seed N", seed_, {0, std::numeric_limits<int>::max()},
                 "Seeds the network simulator and the bots.");
  command.option("--password TEXT", client_.hello.password, "The server's join password.");
  command.option(
      "--password-file FILE",
      [this](std::string_view path) {
        client_.hello.password = or_throw(read_secret_file(std::string(path)));
      },
      "The same, from a file.");
  command.option(
      "--server-key HEX",
      [this](std::string_view hex) {
        client_.connection.server_key = or_throw(crypto::parse_public_key(hex));
      },
      "Refuse a server that has any other key.");
  command.flag("--json", json_, "Print the result as one JSON object.");
}

ClientOptions LinkOptions::open() {
  ClientOptions options = client_;
  Address& address = options.connection.server;
  address = find_server(server_);
  if (!conditions_.clean()) {
    bad_network_ = std::make_unique<NetworkSimulator>(address, conditions_, seed_);
    address = bad_network_->address();
  }
  return options;
}

std::string LinkOptions::describe(std::string_view server_name, int tick_rate) const {
  std::string text = fmt::format("{} ({}) at {} Hz", server_name, server_, tick_rate);
  if (conditions_.clean()) return text;
  return fmt::format("{}, with {} ± {} ms of latency and {}% loss added", text,
                     conditions_.latency_ms, conditions_.jitter_ms, conditions_.loss_percent);
}

}  // namespace tallyho::client
