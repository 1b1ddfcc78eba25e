#include "shared/util/address.hpp"

#include <fmt/core.h>

#include "shared/util/platform/sockets.hpp"
#include "shared/util/text.hpp"

namespace tallyho {

namespace {

std::optional<sockaddr_in> look_up_host([[maybe_unused]] const std::string& host) {
#ifdef __wasi__
  return std::nullopt;
#else
  addrinfo wanted{};
  wanted.ai_family = AF_INET;
  addrinfo* found = nullptr;
  if (!start_sockets() || getaddrinfo(host.c_str(), nullptr, &wanted, &found) != 0)
    return std::nullopt;
  const sockaddr_in name = *reinterpret_cast<const sockaddr_in*>(found->ai_addr);
  freeaddrinfo(found);
  return name;
#endif
}

bool is_port(std::optional<std::int64_t> number) { return number >= 0 && number <= UINT16_MAX; }

}  // namespace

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
  if (!ip) return std::nullopt;
  const int bits = ip->is_v4() ? IpAddress::v4_bits : IpAddress::bits;
  const auto prefix =
      slash == std::string_view::npos ? bits : parse_integer(text.substr(slash + 1));
  if (!prefix || *prefix < 0 || *prefix > bits) return std::nullopt;
  return IpRange::around(*ip, IpAddress::bits - bits + static_cast<int>(*prefix));
}

bool any_contains(std::span<const IpRange> ranges, IpAddress ip) {
  return std::ranges::any_of(ranges, [ip](IpRange range) { return range.contains(ip); });
}

Result<IpAddress> resolve_ip(const std::string& host) {
  if (host.empty() || host.find(':') != std::string::npos) {
    return input_failure(quote(host) + " is not a host name or an IPv4 address");
  }
  if (const auto ip = parse_ip(host)) return *ip;
  if (const auto name = look_up_host(host)) return from_sockaddr(*name).ip;
  return environment_failure("found no IPv4 address for " + quote(host));
}

Result<Address> resolve_address(std::string_view text, int usual_port) {
  const std::size_t colon = text.rfind(':');
  const auto port =
      colon == std::string_view::npos ? usual_port : parse_integer(text.substr(colon + 1));
  if (!is_port(port)) {
    return input_failure(quote(text) + " is not HOST:PORT with a port up to 65535");
  }
  return resolve_ip(std::string(text.substr(0, colon))).map([&](IpAddress ip) {
    return Address{ip, static_cast<std::uint16_t>(*port)};
  });
}

Result<Address> resolve_either_family(std::string_view text, int usual_port) {
  if (!text.starts_with('[')) return resolve_address(text, usual_port);
  const std::size_t end = text.find(']');
  const auto ip = end != std::string_view::npos ? parse_ip(text.substr(1, end - 1)) : std::nullopt;
  const std::string_view rest = text.substr(end + 1);
  const auto port = rest.empty()            ? usual_port
                    : rest.starts_with(':') ? parse_integer(rest.substr(1))
                                            : std::nullopt;
  if (!ip || !is_port(port)) {
    return input_failure(quote(text) + " is not [IPv6 ADDRESS]:PORT with a port up to 65535");
  }
  return Address{*ip, static_cast<std::uint16_t>(*port)};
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

Setting ranges_setting(std::string key, std::vector<IpRange>& ranges, std::string help) {
  const auto parse = [&ranges](std::string_view text) -> Result<> {
    ranges.clear();
    for (const std::string_view item : split(text, ",")) {
      const auto range = parse_ip_range(item);
      if (!range)
        return input_failure(quote(item) + " is not an IP address or a range such as 10.0.0.0/8");
      ranges.push_back(*range);
    }
    return {};
  };
  const auto print = [&ranges] {
    std::string text;
    for (const IpRange range : ranges) text += (text.empty() ? "" : ",") + to_string(range);
    return text;
  };
  return {std::move(key), std::move(help), "", SettingType::list, parse, print};
}

sockaddr_in to_sockaddr(Address address) {
  sockaddr_in name{};
  name.sin_family = AF_INET;
  name.sin_port = htons(address.port);
  name.sin_addr.s_addr = htonl(address.ip.to_v4());
  return name;
}

Address from_sockaddr(const sockaddr_in& name) {
  return {IpAddress::v4(ntohl(name.sin_addr.s_addr)), ntohs(name.sin_port)};
}

}  // namespace tallyho
