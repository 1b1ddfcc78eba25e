// How a client reaches a server. Each platform's build links one implementation: enet/ where there
// is UDP, and none/ elsewhere.
#pragma once

#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

/// Starts to connect. Fails when there is no socket to be had.
Result<std::unique_ptr<ClientTransport>> connect_to(Address server, Seconds now);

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
