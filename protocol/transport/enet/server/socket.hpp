// The UDP sockets beneath ENet's hosts, for what ENet's own calls cannot ask of them.
#pragma once

#include "protocol/transport/enet/host.hpp"

namespace tallyho::protocol {

/// A host that strangers send to, with the port of its address filled in. It may share the port
/// with `wildcard`, if that is given. Throws EnvironmentError, naming the address.
UniqueHost open_server_host(Address address, std::size_t peers = 1,
                            std::optional<int> wildcard = std::nullopt);

/// A second socket at a host's address, to which the system then sends each datagram that is framed
/// as one state packet. Nothing where it will not.
std::optional<int> open_state_socket(const Host& host, std::optional<int> wildcard);

int receive_buffer_bytes_of(int socket);

/// A server's socket on 0.0.0.0. An answer from here would bear whichever address the route gives,
/// which a client that asked at another does not accept. So this only learns which addresses are
/// being asked, for the server to bind a host to each.
class WildcardSocket {
 public:
  struct Datagram {
    Address from;
    IpAddress to;
    ByteView bytes;  ///< valid until the next one
  };

  /// Throws EnvironmentError.
  explicit WildcardSocket(std::uint16_t port);
  WildcardSocket(const WildcardSocket&) = delete;
  WildcardSocket& operator=(const WildcardSocket&) = delete;
  ~WildcardSocket();

  std::optional<Datagram> receive();

  int descriptor() const { return socket_; }
  Address address() const { return address_; }

 private:
  int socket_;
  Address address_;
  /// One more, so that a datagram which is too long shows as such.
  std::array<std::uint8_t, max_datagram_bytes + 1> bytes_{};
};

}  // namespace tallyho::protocol
