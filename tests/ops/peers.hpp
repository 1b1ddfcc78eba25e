// Clients and servers for tests of HTTP, admin commands and queries.
#pragma once

#include <nlohmann/json.hpp>

#include "client-stub/library/client.hpp"
#include "server/runtime/http_service.hpp"
#include "server/runtime/server.hpp"
#include "tests/support/raw_socket.hpp"
#include "tests/support/server_process.hpp"

namespace tallyho::test {

/// Text that has broken other servers' logs and pages. Each fits in a name.
constexpr auto awkward_texts = std::to_array<std::string_view>(
    {"a\"b\\\" 'c' {} {0} %s", "x\n2030 info Admin: draining", "\x1b[2J\r\ttab",
     "<img src=x onerror=alert(1)>", "line\xE2\x80\xA8sep\xE2\x80\xAE"});

nlohmann::json json_of(const http::Response& response);

/// A real client that stands still. It runs only while a test waits on it.
class IdleClient {
 public:
  IdleClient(const ServerProcess& server, std::string_view name,
             const crypto::KeyPair& identity = crypto::KeyPair::generate());

  bool until(const std::function<bool()>& condition);
  /// False when it is turned away instead.
  bool joins();
  bool hears(std::string_view text);
  protocol::Goodbye goodbye();

  void say(std::string_view text);
  void leave();
  client::Client& client() { return *client_; }

 private:
  std::unique_ptr<client::Client> client_;
  std::vector<std::string> heard_;
};

/// A server in this process, whose tick runs only when the test says so.
struct ManualServer {
  ManualServer();

  void tick() { server.tick(clock_seconds()); }
  http::Response call(const http::Request& request) const;

  TempFolder folder;
  runtime::Config config;
  runtime::Log log;
  runtime::Server server;
  runtime::HttpService service;
};

}  // namespace tallyho::test
