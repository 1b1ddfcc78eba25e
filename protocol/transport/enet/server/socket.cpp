#include "protocol/transport/enet/server/socket.hpp"

#include <cstring>
#include <system_error>

#include <enet/enet.h>
#include <fmt/core.h>
#include <linux/filter.h>
#include <netinet/in.h>
#include <netinet/udp.h>
#include <unistd.h>

#include "shared/util/error.hpp"

namespace tallyho::protocol {
namespace {

/// ENet's 256 KiB loses inputs once a few hundred clients send in the same tick.
constexpr int server_buffer_bytes = 4 << 20;

template <typename Value>
bool set_option(int socket, int level, int option, const Value& value) {
  return setsockopt(socket, level, option, &value, sizeof value) == 0;
}

void grow_buffer(int socket, int forced_option, int plain_option) {
  // The forced form may pass the system's limit, but needs a privilege.
  if (!set_option(socket, SOL_SOCKET, forced_option, server_buffer_bytes)) {
    set_option(socket, SOL_SOCKET, plain_option, server_buffer_bytes);
  }
}

/// A datagram that overflows ENet's buffer ends the read in 1.3.17, and is skipped uncounted in
/// 1.3.18. Cut to fit, it reaches our filter in both, which counts it as too long.
void truncate_long_datagrams(int socket) {
  sock_filter keep{BPF_RET | BPF_K, 0, 0, sizeof(udphdr) + ENET_PROTOCOL_MAXIMUM_MTU};
  set_option(socket, SOL_SOCKET, SO_ATTACH_FILTER, sock_fprog{1, &keep});
}

[[noreturn]] void throw_unusable(Address address) {
  const std::string cause = std::generic_category().message(errno);
  throw EnvironmentError(fmt::format("cannot use UDP address {}: {}", to_string(address), cause));
}

/// Returns the address, with its port filled in.
Address bind_server_socket(int socket, Address address, std::optional<int> wildcard = {}) {
  grow_buffer(socket, SO_RCVBUFFORCE, SO_RCVBUF);
  grow_buffer(socket, SO_SNDBUFFORCE, SO_SNDBUF);
  truncate_long_datagrams(socket);

  // Only for the moment of the bind, or any other program could take the port as well.
  const auto share_port = [&](int on) {
    if (!wildcard) return;
    for (const int each : {socket, *wildcard}) set_option(each, SOL_SOCKET, SO_REUSEADDR, on);
  };
  sockaddr_in name = to_sockaddr(address);
  auto* const generic = reinterpret_cast<sockaddr*>(&name);
  socklen_t size = sizeof name;
  share_port(1);
  const bool bound = bind(socket, generic, size) == 0 && getsockname(socket, generic, &size) == 0;
  share_port(0);
  if (!bound) throw_unusable(address);
  return from_sockaddr(name);
}

/// Picks between the sockets that share a port: the second for a lone state packet, or the first.
bool sort_by_framing(int socket) {
  constexpr std::uint32_t command_at = offsetof(ENetProtocolHeader, sentTime);
  constexpr std::uint32_t length_at =
      command_at + offsetof(ENetProtocolSendUnsequenced, dataLength);
  constexpr std::uint32_t command = std::uint32_t{ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED} |
                                    std::uint32_t{ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED};
  // A jump gives how many instructions to skip when it holds, and when it does not.
  auto program = std::to_array<sock_filter>({
      {BPF_LD | BPF_H | BPF_ABS, 0, 0, 0},
      {BPF_JMP | BPF_JSET | BPF_K, 7, 0, ENET_PROTOCOL_HEADER_FLAG_MASK},
      {BPF_LD | BPF_H | BPF_ABS, 0, 0, command_at},
      {BPF_JMP | BPF_JEQ | BPF_K, 0, 5, command << 8 | index_of(Channel::state)},
      {BPF_LD | BPF_H | BPF_ABS, 0, 0, length_at},
      {BPF_ALU | BPF_ADD, 0, 0, command_at + sizeof(ENetProtocolSendUnsequenced)},
      {BPF_LDX | BPF_LEN, 0, 0, 0},
      {BPF_JMP | BPF_JEQ | BPF_X, 0, 1, 0},
      {BPF_RET | BPF_K, 0, 0, 1},
      {BPF_RET | BPF_K, 0, 0, 0},
  });
  return set_option(socket, SOL_SOCKET, SO_ATTACH_REUSEPORT_CBPF,
                    sock_fprog{program.size(), program.data()});
}

}  // namespace

// Only the same user's programs can join the two, and the filter gives them nothing.
std::optional<int> open_state_socket(const Host& host, std::optional<int> wildcard) {
  const int second = socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
  if (second < 0) return std::nullopt;
  for (const int each : {host.descriptor(), second}) set_option(each, SOL_SOCKET, SO_REUSEPORT, 1);
  try {
    bind_server_socket(second, host.address(), wildcard);
    if (sort_by_framing(second)) return second;
  } catch (const EnvironmentError&) {
    // The host's own socket does it all.
  }
  close(second);
  set_option(host.descriptor(), SOL_SOCKET, SO_REUSEPORT, 0);
  return std::nullopt;
}

UniqueHost open_server_host(Address address, std::size_t peers, std::optional<int> wildcard) {
  UniqueHost host = or_throw(open_host(peers));
  host->address = to_enet(bind_server_socket(host->socket, address, wildcard));
  return host;
}

int receive_buffer_bytes_of(int socket) {
  int doubled = 0;  // Linux adds as much again for its own bookkeeping
  socklen_t size = sizeof doubled;
  getsockopt(socket, SOL_SOCKET, SO_RCVBUF, &doubled, &size);
  return doubled / 2;
}

WildcardSocket::WildcardSocket(std::uint16_t port)
    : socket_(socket(AF_INET, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0)),
      address_{any_ip, port} {
  try {
    if (!set_option(socket_, IPPROTO_IP, IP_PKTINFO, 1)) throw_unusable(address_);
    address_ = bind_server_socket(socket_, address_);
  } catch (const EnvironmentError&) {
    close(socket_);
    throw;
  }
}

WildcardSocket::~WildcardSocket() { close(socket_); }

std::optional<WildcardSocket::Datagram> WildcardSocket::receive() {
  sockaddr_in from{};
  iovec buffer{bytes_.data(), bytes_.size()};
  alignas(cmsghdr) std::array<std::uint8_t, CMSG_SPACE(sizeof(in_pktinfo))> control{};
  msghdr message{&from, sizeof from, &buffer, 1, control.data(), control.size()};
  const ssize_t size = recvmsg(socket_, &message, 0);
  if (size < 0) return std::nullopt;

  in_pktinfo info{};
  std::memcpy(&info, CMSG_DATA(reinterpret_cast<cmsghdr*>(control.data())), sizeof info);
  // For a broadcast, this is the address of the interface that took it.
  const IpAddress to = IpAddress::v4(ntohl(info.ipi_spec_dst.s_addr));
  return Datagram{from_sockaddr(from), to, ByteView(bytes_).first(size)};
}

}  // namespace tallyho::protocol
