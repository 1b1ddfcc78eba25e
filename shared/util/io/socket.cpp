#include "shared/util/io/socket.hpp"

#include <cstring>

#include <netinet/in.h>
#include <sys/resource.h>
#include <unistd.h>

namespace tallyho {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

SocketName::SocketName(Address address) {
  if (address.ip.is_v4()) {
    const sockaddr_in name = to_sockaddr(address);
    std::memcpy(&storage_, &name, sizeof name);
  } else {
    sockaddr_in6 name{.sin6_family = AF_INET6, .sin6_port = htons(address.port)};
    std::memcpy(&name.sin6_addr, address.ip.bytes.data(), address.ip.bytes.size());
    std::memcpy(&storage_, &name, sizeof name);
  }
}

socklen_t SocketName::size() const {
  return family() == AF_INET ? sizeof(sockaddr_in) : sizeof(sockaddr_in6);
}

Address address_of(const sockaddr& name) {
  if (name.sa_family == AF_INET) return from_sockaddr(reinterpret_cast<const sockaddr_in&>(name));
  assert(name.sa_family == AF_INET6);
  const auto& v6 = reinterpret_cast<const sockaddr_in6&>(name);
  Address address{.port = ntohs(v6.sin6_port)};
  std::memcpy(address.ip.bytes.data(), &v6.sin6_addr, address.ip.bytes.size());
  return address;
}

std::size_t allow_many_sockets() {
  rlimit files{};
  getrlimit(RLIMIT_NOFILE, &files);
  files.rlim_cur = files.rlim_max;
  setrlimit(RLIMIT_NOFILE, &files);
  getrlimit(RLIMIT_NOFILE, &files);
  return files.rlim_cur;
}

}  // namespace tallyho
