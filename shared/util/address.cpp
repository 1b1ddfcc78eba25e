#include "shared/util/address.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <netdb.h>

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho {

std::optional<IpAddress> parse_ip(std::string_view text) {
  if (text.find('\0') != std::string_view::npos) return std::nullopt;
  const std::string terminated(text);
  IpAddress ip = any_ip;
  const bool parsed = inet_pton(AF_INET, terminated.c_str(), &ip.bytes[v4_prefix / 8]) == 1 ||
                      inet_pton(AF_INET6, terminated.c_str(), ip.bytes.data()) == 1;
  return parsed ? std::optional(ip) : std::nullopt;
}

std::optional<IpRange> parse_ip_range(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto ip = parse_ip(text.substr(0, slash));
  const auto prefix =
      slash == std::string_view::npos ? IpAddress::v4_bits : parse_integer(text.substr(slash + 1));
  if (!ip || !ip->is_v4() || !prefix || *prefix < 0 || *prefix > IpAddress::v4_bits)
    return std::nullopt;
  return IpRange::around(*ip, v4_prefix + static_cast<int>(*prefix));
}

IpAddress resolve_ip(const std::string& host) {
  if (host.empty() || host.find(':') != std::string::npos) {
    throw InputError(quote(host) + " is not a host name or an IPv4 address");
  }
  const addrinfo wanted{.ai_family = AF_INET};
  addrinfo* found = nullptr;
  if (getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0) {
    throw EnvironmentError("found no IPv4 address for " + quote(host));
  }
  const IpAddress ip = from_sockaddr(*reinterpret_cast<const sockaddr_in*>(found->ai_addr)).ip;
  freeaddrinfo(found);
  return ip;
}

Address resolve_address(std::string_view text, int usual_port) {
  const std::size_t colon = text.rfind(':');
  const auto port =
      colon == std::string_view::npos ? usual_port : parse_integer(text.substr(colon + 1));
  if (!port || *port < 0 || *port > 65535) {
    throw InputError(quote(text) + " is not HOST:PORT with a port up to 65535");
  }
  return {resolve_ip(std::string(text.substr(0, colon))), static_cast<std::uint16_t>(*port)};
}

std::string to_string(IpAddress ip) {
  std::array<char, INET6_ADDRSTRLEN> text{};
  return ip.is_v4() ? inet_ntop(AF_INET, &ip.bytes[v4_prefix / 8], text.data(), text.size())
                    : inet_ntop(AF_INET6, ip.bytes.data(), text.data(), text.size());
}

std::string to_string(Address address) {
  const std::string ip = to_string(address.ip);
  return fmt::format("{}:{}", address.ip.is_v4() ? ip : "[" + ip + "]", address.port);
}

std::string to_string(IpRange range) {
  return fmt::format("{}/{}", to_string(range.first),
                     range.prefix - (range.first.is_v4() ? v4_prefix : 0));
}

sockaddr_in to_sockaddr(Address address) {
  return {AF_INET, htons(address.port), {htonl(address.ip.to_v4())}};
}

Address from_sockaddr(const sockaddr_in& name) {
  return {IpAddress::v4(ntohl(name.sin_addr.s_addr)), ntohs(name.sin_port)};
}

}  // namespace tallyho
