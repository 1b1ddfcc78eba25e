// Opens a WebSocket as a browser would, for the tools that test and load the web port.
#include <fmt/core.h>

#include "protocol/transport/websocket/client_transport.hpp"
#include "protocol/transport/websocket/tcp/tcp_web_socket.hpp"
#include "protocol/transport/websocket/websocket_transport.hpp"
#include "shared/util/platform/sockets.hpp"

namespace tallyho::protocol {
namespace {

/// The key is there for a browser to check the answer by. Any 16 bytes will do for us.
std::string upgrade_request(Address server) {
  return fmt::format(
      "GET {} HTTP/1.1\r\nHost: {}\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
      "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n",
      websocket_path, to_string(server));
}

}  // namespace

Connector websocket_connector(Address server) {
  return [server](Seconds) -> Result<UniqueClientTransport> {
    const SocketName name(server);
    Descriptor socket(::socket(name.family(), SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0));
    if (!socket) return environment_failure("cannot open a socket: " + socket_error().message());
    // A failure shows as silence, whether it comes now or later.
    std::ignore = connect(socket.get(), name.get(), name.size());
    return client_transport_over(
        std::make_unique<TcpWebSocket>(std::move(socket), upgrade_request(server)));
  };
}

}  // namespace tallyho::protocol
