// IP addresses of either family, endpoints and ranges, and their text.
#pragma once

#include <algorithm>
#include <array>
#include <cassert>
#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "shared/util/setting_table.hpp"

struct sockaddr_in;

namespace tallyho {

/// In network order. An IPv4 address is held as IPv6 maps it: ::ffff:a.b.c.d.
struct IpAddress {
  static constexpr int bits = 128;
  static constexpr int v4_bits = 32;

  std::array<std::uint8_t, 16> bytes{};

  /// 0x7F000001 is 127.0.0.1.
  static constexpr IpAddress v4(std::uint32_t number) {
    const auto byte = [number](int shift) { return static_cast<std::uint8_t>(number >> shift); };
    return {{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xFF, 0xFF, byte(24), byte(16), byte(8), byte(0)}};
  }

  constexpr bool is_v4() const {
    return std::equal(bytes.begin(), bytes.begin() + 12, v4(0).bytes.begin());
  }

  constexpr std::uint32_t to_v4() const {
    assert(is_v4());
    return std::uint32_t{bytes[12]} << 24 | bytes[13] << 16 | bytes[14] << 8 | bytes[15];
  }

  friend auto operator<=>(const IpAddress&, const IpAddress&) = default;
};

constexpr IpAddress any_ip = IpAddress::v4(0);
constexpr IpAddress any_ip_of_either_family{};
constexpr IpAddress loopback_ip = IpAddress::v4(0x7F000001);

/// The game's.
constexpr int default_port = 27960;

struct Address {
  IpAddress ip = any_ip;
  std::uint16_t port = 0;

  friend auto operator<=>(const Address&, const Address&) = default;
};

/// Where this machine reaches a server that is bound to `address`.
constexpr Address reachable(Address address) {
  const bool is_any = address.ip == any_ip || address.ip == any_ip_of_either_family;
  return {is_any ? loopback_ip : address.ip, address.port};
}

struct IpRange {
  IpAddress first;
  int prefix = IpAddress::bits;  ///< of all 128 bits, so 96 more than an IPv4 range is written with

  static constexpr IpRange around(IpAddress ip, int prefix) {
    assert(prefix >= 0 && prefix <= IpAddress::bits);
    for (int byte = 0; byte < 16; ++byte) {
      ip.bytes[byte] &= static_cast<std::uint8_t>(0xFF00 >> std::clamp(prefix - 8 * byte, 0, 8));
    }
    return {ip, prefix};
  }

  /// Never for an address of the other family, though ::/0 would hold all of IPv4 as it is mapped.
  constexpr bool contains(IpAddress ip) const {
    return around(ip, prefix).first == first && ip.is_v4() == first.is_v4();
  }

  friend auto operator<=>(const IpRange&, const IpRange&) = default;
};

/// The prefix that every IPv4 address shares.
constexpr int v4_prefix = IpAddress::bits - IpAddress::v4_bits;

constexpr bool is_loopback(IpAddress ip) {
  constexpr IpAddress v6{{0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}};
  return ip == v6 || IpRange::around(loopback_ip, v4_prefix + 8).contains(ip);
}

/// The addresses that count as one sender. Under IPv6 each household has a whole /64.
constexpr IpRange sender_range(IpAddress ip) {
  return IpRange::around(ip, ip.is_v4() ? IpAddress::bits : 64);
}

bool any_contains(std::span<const IpRange> ranges, IpAddress ip);

/// Takes "203.0.113.9" or "2001:db8::9".
std::optional<IpAddress> parse_ip(std::string_view text);
/// Takes "203.0.113.0/24", "2001:db8::/48", or one address.
std::optional<IpRange> parse_ip_range(std::string_view text);

/// Looks up the IPv4 address of a name or a dotted address, which may block for a name.
Result<IpAddress> resolve_ip(const std::string& host);
/// The same for "host:port", or "host" for `usual_port`.
Result<Address> resolve_address(std::string_view text, int usual_port = default_port);
/// That, or "[2001:db8::9]:port".
Result<Address> resolve_either_family(std::string_view text, int usual_port);

std::string to_string(IpAddress ip);
/// "127.0.0.1:27960" or "[::1]:27960".
std::string to_string(Address address);
std::string to_string(IpRange range);

/// A setting that is a list of ranges.
Setting ranges_setting(std::string key, std::vector<IpRange>& ranges, std::string help);

/// `address` must be IPv4.
sockaddr_in to_sockaddr(Address address);
Address from_sockaddr(const sockaddr_in& name);

}  // namespace tallyho
