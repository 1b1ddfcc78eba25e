// The transport over UDP, which ENet carries. No other header of this folder is for use outside it.
#pragma once

#include "protocol/transport/client_transports.hpp"
#include "protocol/transport/cookies.hpp"

namespace tallyho::protocol {

class UdpTransport : public ServerTransport {
 public:
  virtual Address address() const = 0;
  virtual int receive_buffer_bytes() const = 0;
};

/// Has room for `max_peers`. A connect must bring one of `cookies`. Those and the handler must
/// outlive the transport. Throws EnvironmentError, naming the address, when it cannot be bound.
std::unique_ptr<UdpTransport> listen_enet(Address bind, std::size_t max_peers,
                                          const Cookies& cookies,
                                          ServerTransport::Handler& handler);

Connector enet_connector(Address server);

}  // namespace tallyho::protocol
