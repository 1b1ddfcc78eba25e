// A client's transport over any WebSocket: a browser's, or our own over TCP.
#pragma once

#include "protocol/transport/websocket/web_socket.hpp"

namespace tallyho::protocol {

/// The longest that a client takes from a server.
constexpr std::size_t max_server_message_bytes = std::size_t{1} << 20;

/// `socket` is one that has just started to connect.
std::unique_ptr<ClientTransport> client_transport_over(std::unique_ptr<WebSocket> socket);

}  // namespace tallyho::protocol
