#include "client-stub/tools/netsim/udp_socket.hpp"

#include <array>
#include <cerrno>
#include <system_error>

#include "protocol/transport/enet/host.hpp"
#include "shared/util/error.hpp"

namespace tallyho::client {
namespace {

constexpr int udp_buffer_bytes = 4 << 20;

}  // namespace

UdpSocket::UdpSocket(protocol::Address bind)
    : socket_(enet_socket_create(ENET_SOCKET_TYPE_DATAGRAM)) {
  const ENetAddress address = protocol::to_enet(bind);
  if (socket_ == ENET_SOCKET_NULL || enet_socket_bind(socket_, &address) != 0) {
    const std::string cause = std::generic_category().message(errno);
    enet_socket_destroy(socket_);
    throw EnvironmentError("cannot use UDP address " + to_string(bind) + ": " + cause);
  }
  enet_socket_set_option(socket_, ENET_SOCKOPT_NONBLOCK, 1);
  enet_socket_set_option(socket_, ENET_SOCKOPT_RCVBUF, udp_buffer_bytes);
}

UdpSocket::~UdpSocket() { enet_socket_destroy(socket_); }

void UdpSocket::send(protocol::Address to, ByteView bytes) const {
  const ENetAddress address = protocol::to_enet(to);
  const ENetBuffer buffer{const_cast<std::uint8_t*>(bytes.data()), bytes.size()};
  enet_socket_send(socket_, &address, &buffer, 1);
}

std::optional<Datagram> UdpSocket::receive() const {
  std::array<std::uint8_t, ENET_PROTOCOL_MAXIMUM_MTU> bytes;
  ENetAddress from{};
  ENetBuffer buffer{bytes.data(), bytes.size()};
  const int size = enet_socket_receive(socket_, &from, &buffer, 1);
  if (size <= 0) return std::nullopt;
  return Datagram{protocol::address_of(from), Bytes(bytes.begin(), bytes.begin() + size)};
}

protocol::Address UdpSocket::address() const {
  ENetAddress address{};
  enet_socket_get_address(socket_, &address);
  return protocol::address_of(address);
}

}  // namespace tallyho::client
