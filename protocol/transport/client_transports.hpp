// How a client reaches a server. Each platform's build links one implementation: enet/ where there
// is UDP, and websocket/browser/ in WebAssembly.
#pragma once

#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

using UniqueClientTransport = std::unique_ptr<ClientTransport>;

/// Starts one more attempt to reach a server. Fails when there is no socket to be had.
using Connector = std::function<Result<UniqueClientTransport>(Seconds now)>;

/// For an address as a game gives it: "host:port", which may block to look up a name, or in a
/// browser a WebSocket's URL.
Result<Connector> connector_for(std::string_view address);

/// Bare datagrams to and from one server, for queries. No call blocks.
class DatagramSocket {
 public:
  virtual ~DatagramSocket() = default;

  virtual void send(ByteView datagram) = 0;
  /// Nothing when none is waiting. It is valid until the next call.
  virtual std::optional<ByteView> receive() = 0;
};

Result<std::unique_ptr<DatagramSocket>> open_datagram_socket(Address server);

}  // namespace tallyho::protocol
