#pragma once

#include <optional>

#include "protocol/transport/address.hpp"
#include "shared/util/bytes.hpp"

namespace tallyho::client {

struct Datagram {
  protocol::Address from;
  Bytes bytes;
};

/// A plain UDP socket. No call blocks.
class UdpSocket {
 public:
  /// Throws EnvironmentError.
  explicit UdpSocket(protocol::Address bind = {protocol::loopback_ip, 0});
  UdpSocket(const UdpSocket&) = delete;
  UdpSocket& operator=(const UdpSocket&) = delete;
  ~UdpSocket();

  void send(protocol::Address to, ByteView bytes) const;
  std::optional<Datagram> receive() const;

  protocol::Address address() const;
  int descriptor() const { return socket_; }

 private:
  int socket_;
};

}  // namespace tallyho::client
