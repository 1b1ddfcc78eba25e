#include "client-stub/tools/cli/link_options.hpp"

#include <cstdlib>
#include <limits>

#include <fmt/core.h>

#include "protocol/transport/enet/enet_transport.hpp"
#include "protocol/transport/websocket/websocket_transport.hpp"
#include "shared/util/error.hpp"
#include "shared/util/io/file.hpp"
#include "shared/util/text.hpp"

namespace tallyho::client {
namespace {

constexpr std::string_view websocket_scheme = "ws://";

/// As the XDG base directory specification has it. Empty for a user with no home.
std::string usual_level_cache() {
  for (const auto& [variable, below] : {std::pair("XDG_CACHE_HOME", ""), {"HOME", "/.cache"}}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder == '/')
      return fmt::format("{}{}/tallyho/levels", folder, below);
  }
  return "";
}

}  // namespace

Address find_server(std::string_view text, int usual_port) {
  Address address = or_throw(resolve_address(text, usual_port));
  // It means this machine, and the answers come from loopback.
  address = reachable(address);
  return address;
}

void LinkOptions::add_to(Subcommand& command) {
  command.option("--connect HOST:PORT", server_, "The server, or ws://HOST:PORT for its web port.");
  command.option("--latency MS", conditions_.latency_ms, {0, 5000}, "Added to the round trip.");
  command.option("--jitter MS", conditions_.jitter_ms, {0, 5000},
                 "The round trip varies by up to this, either way, which reorders datagrams.");
  command.option("--loss PERCENT", conditions_.loss_percent, {0, 100},
                 "Datagrams lost, in each direction.");
  command.option("--burst N", conditions_.burst, {1, 1000},
                 "How many are lost in a row, on average.");
  command.option("--bandwidth KBITS", conditions_.kilobits, {0, 1000000},
                 "Kilobits a second for each client, each way, behind a queue of up to a second. 0 "
                 "is no limit.");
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
  level_cache_ = usual_level_cache();
  command.option(
      "--level-cache FOLDER",
      [this](std::string_view folder) { level_cache_ = folder == "none" ? "" : folder; },
      "Where to keep downloaded levels, or none. [~/.cache/tallyho/levels]");
  command.flag("--json", json_, "Print the result as one JSON object.");
}

ClientOptions LinkOptions::open() {
  ClientOptions options = client_;
  options.connection.server = server_.starts_with(websocket_scheme) ? open_websocket() : open_udp();
  return options;
}

protocol::Connector LinkOptions::open_udp() {
  const Address address = find_server(server_);
  if (conditions_.clean()) return protocol::enet_connector(address);
  bad_network_ = std::make_unique<NetworkSimulator>(address, conditions_, seed_);
  return protocol::enet_connector(bad_network_->address());
}

protocol::Connector LinkOptions::open_websocket() const {
  constexpr int usual_port = 80;
  if (!conditions_.clean())
    throw InputError(
        "--latency, --jitter, --loss and --bandwidth act on datagrams, and so not on ws://");
  std::string_view host = std::string_view(server_).substr(websocket_scheme.size());
  if (const std::size_t slash = host.find('/'); slash != std::string_view::npos) {
    if (host.substr(slash) != "/" && host.substr(slash) != protocol::websocket_path)
      throw InputError(quote(server_) + " is not ws://HOST:PORT");
    host = host.substr(0, slash);
  }
  return protocol::websocket_connector(
      reachable(or_throw(resolve_either_family(host, usual_port))));
}

std::string LinkOptions::describe(std::string_view server_name, int tick_rate) const {
  std::string text = fmt::format("{} ({}) at {} Hz", server_name, server_, tick_rate);
  if (conditions_.clean()) return text;
  if (conditions_.kilobits > 0) text += fmt::format(" over {} kbit/s", conditions_.kilobits);
  return fmt::format("{}, with {} ± {} ms of latency and {}% loss added", text,
                     conditions_.latency_ms, conditions_.jitter_ms, conditions_.loss_percent);
}

}  // namespace tallyho::client
