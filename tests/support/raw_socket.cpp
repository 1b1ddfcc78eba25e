#include "tests/support/raw_socket.hpp"

#include <netinet/in.h>

#include "shared/util/error.hpp"
#include "tests/support/process.hpp"

namespace tallyho::test {
namespace {

sockaddr_in loopback_name(std::uint16_t port) { return to_sockaddr({loopback_ip, port}); }

}  // namespace

RawSocket::RawSocket() : socket_(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
  const timeval limit{timeout.count(), 0};
  setsockopt(socket_.get(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

const RawSocket& RawSocket::connect(Address server) const {
  const sockaddr_in name = loopback_name(server.port);
  if (::connect(socket_.get(), reinterpret_cast<const sockaddr*>(&name), sizeof name) != 0) {
    throw EnvironmentError("cannot connect to " + to_string(server));
  }
  return *this;
}

void RawSocket::send(std::string_view bytes) const {
  ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

std::string RawSocket::receive() const {
  std::string bytes(4096, '\0');
  const ssize_t size = recv(socket_.get(), bytes.data(), bytes.size(), 0);
  if (size < 0 && errno == EAGAIN) throw EnvironmentError("the server neither answered nor closed");
  return bytes.substr(0, std::max<ssize_t>(size, 0));
}

std::uint16_t RawSocket::reserve_port() const {
  const int yes = 1;
  sockaddr_in name = loopback_name(0);
  socklen_t size = sizeof name;
  if (setsockopt(socket_.get(), SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
      bind(socket_.get(), reinterpret_cast<sockaddr*>(&name), size) != 0 ||
      getsockname(socket_.get(), reinterpret_cast<sockaddr*>(&name), &size) != 0) {
    throw EnvironmentError("cannot reserve a port");
  }
  return ntohs(name.sin_port);
}

}  // namespace tallyho::test
