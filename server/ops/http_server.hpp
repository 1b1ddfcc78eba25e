// An HTTP server with bounded connections, deferred replies and upgrades, over libmicrohttpd.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "shared/util/address.hpp"
#include "shared/util/http/message.hpp"
#include "shared/util/ticks.hpp"

namespace tallyho::http {

namespace limits {

/// One more takes the place of the one that has gone longest without a request. There are fewer if
/// the process may not open four times as many files.
constexpr std::size_t connections = 512;
constexpr unsigned idle_seconds = 10;
constexpr std::size_t head_bytes = std::size_t{16} << 10;
constexpr std::size_t body_bytes = std::size_t{4} << 10;

/// Requests whose replies are not ready, and how long each may wait. Past either comes a 503.
constexpr std::size_t waiting_requests = 256;
constexpr Seconds waiting_time = 5;

}  // namespace limits

/// Called every few milliseconds until it gives a response, so that nothing need block.
struct Reply {
  std::function<std::optional<Response>()> poll;
  Seconds waiting_time = limits::waiting_time;
};

inline Reply at_once(Response response) {
  return {[response = std::move(response)] { return response; }};
}

/// Serves every connection from one event-driven thread, so a slow client costs only its socket.
class Server {
 public:
  /// Handlers and replies run on the server's thread. An InputError from either becomes a 400.
  using Handler = std::function<Reply(const Request&)>;

  /// Throws EnvironmentError, naming the address, when it cannot be bound.
  Server(Address address, Handler handler);
  ~Server();

  Address address() const;

 private:
  class Loop;
  std::unique_ptr<Loop> loop_;
};

}  // namespace tallyho::http
