// UDP for the network simulator and for tests.
#pragma once

#include <optional>

#include "shared/util/address.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::client {

struct Datagram {
  Address from;
  Bytes bytes;
};

/// A plain UDP socket. No call blocks.
class UdpSocket {
 public:
  /// Throws EnvironmentError.
  explicit UdpSocket(Address bind = {loopback_ip, 0});
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  void send(Address to, ByteView bytes) const;
  std::optional<Datagram> receive() const;

  Address address() const;
  int descriptor() const { return socket_; }

 private:
  int socket_;
};

}  // namespace tallyho::client
