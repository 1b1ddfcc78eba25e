// WebSocket over TCP, as the server takes it and as the tools speak it. No other header of this
// folder is for use outside it.
#pragma once

#include <deque>
#include <mutex>

#include "protocol/transport/client_transports.hpp"
#include "shared/util/io/socket.hpp"

namespace tallyho::protocol {

/// Where a server's web port takes WebSockets.
constexpr std::string_view websocket_path = "/socket";

/// Sockets that an HTTP server has upgraded, on their way from its thread to the tick's.
class UpgradeQueue {
 public:
  static constexpr std::size_t capacity = 256;

  struct Upgrade {
    Descriptor socket;
    Address from;
    Bytes first_bytes;  ///< that were read along with the request
  };

  /// When the queue is full, the oldest is closed to make room.
  void push(Upgrade upgrade);
  /// Never waits: it gives nothing while a `push` is under way.
  std::optional<Upgrade> try_pop();

 private:
  std::mutex mutex_;
  std::deque<Upgrade> upgrades_;
};

/// Serves the sockets that come through `upgrades`, on the caller's thread. A peer that goes on
/// sending, but has not answered a ping for `stall_time`, is dropped. The queue and the handler
/// must outlive the transport.
std::unique_ptr<ServerTransport> accept_websockets(UpgradeQueue& upgrades, Seconds stall_time,
                                                   ServerTransport::Handler& handler);

/// Reaches the web port at `server`, without TLS.
Connector websocket_connector(Address server);

}  // namespace tallyho::protocol
