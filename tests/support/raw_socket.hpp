// A TCP socket on loopback, for saying what an HTTP or WebSocket library would not.
#pragma once

#include "shared/util/io/socket.hpp"

namespace tallyho::test {

class RawSocket {
 public:
  RawSocket();

  const RawSocket& connect(Address server) const;
  void send(std::string_view bytes) const;
  /// The first that arrives; empty once the other side has closed.
  std::string receive() const;

  /// Holds a free port, on which connections are refused until a server binds it too.
  std::uint16_t reserve_port() const;

 private:
  Descriptor socket_;
};

}  // namespace tallyho::test
