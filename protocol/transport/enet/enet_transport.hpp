// A server's transport over UDP, which ENet carries. No other header of this folder is for use
// outside it.
#pragma once

#include "protocol/transport/cookies.hpp"
#include "protocol/transport/transport.hpp"

namespace tallyho::protocol {

/// Has room for `max_peers`. A connect must bring one of `cookies`. Those and the handler must
/// outlive the transport. Throws EnvironmentError, naming the address, when it cannot be bound.
std::unique_ptr<ServerTransport> listen_enet(Address bind, std::size_t max_peers,
                                             const Cookies& cookies,
                                             ServerTransport::Handler& handler);

}  // namespace tallyho::protocol
