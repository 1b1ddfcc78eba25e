// For a platform that has no UDP.
#include "protocol/transport/client_transports.hpp"

namespace tallyho::protocol {

Result<std::unique_ptr<ClientTransport>> connect_to(Address /*server*/, Seconds /*now*/) {
  return environment_failure("this build of the library has no transport");
}

Result<std::unique_ptr<DatagramSocket>> open_datagram_socket(Address /*server*/) {
  return environment_failure("this build of the library cannot send datagrams");
}

}  // namespace tallyho::protocol
