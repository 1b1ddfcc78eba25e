#include "client-stub/tools/netsim/udp_socket.hpp"

#include <array>
#include <system_error>

#include <netinet/in.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::client {
namespace {

constexpr int udp_buffer_bytes = 4 << 20;
/// Several times the longest that a server or a client sends.
constexpr std::size_t longest_datagram_bytes = 4096;

}  // namespace

UdpSocket::UdpSocket(Address bind)
    : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)) {
  const sockaddr_in name = to_sockaddr(bind);
  if (socket_ < 0 || ::bind(socket_, reinterpret_cast<const sockaddr*>(&name), sizeof name) != 0) {
    const std::string cause = std::generic_category().message(errno);
    close(socket_);
    throw EnvironmentError("cannot use UDP address " + to_string(bind) + ": " + cause);
  }
  setsockopt(socket_, SOL_SOCKET, SO_RCVBUF, &udp_buffer_bytes, sizeof udp_buffer_bytes);
}

UdpSocket::~UdpSocket() { close(socket_); }

void UdpSocket::send(Address to, ByteView bytes) const {
  const sockaddr_in name = to_sockaddr(to);
  sendto(socket_, bytes.data(), bytes.size(), 0, reinterpret_cast<const sockaddr*>(&name),
         sizeof name);
}

std::optional<Datagram> UdpSocket::receive() const {
  std::array<std::uint8_t, longest_datagram_bytes> bytes;
  sockaddr_in from{};
  socklen_t from_size = sizeof from;
  const ssize_t size = recvfrom(socket_, bytes.data(), bytes.size(), 0,
                                reinterpret_cast<sockaddr*>(&from), &from_size);
  if (size <= 0) return std::nullopt;
  return Datagram{from_sockaddr(from), Bytes(bytes.begin(), bytes.begin() + size)};
}

Address UdpSocket::address() const {
  sockaddr_in name{};
  socklen_t size = sizeof name;
  getsockname(socket_, reinterpret_cast<sockaddr*>(&name), &size);
  return from_sockaddr(name);
}

}  // namespace tallyho::client
