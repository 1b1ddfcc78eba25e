#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// IPv4 addresses are in the machine's byte order: 0x7F000001 is 127.0.0.1.
namespace tallyho {

struct IpRange {
  static constexpr int address_bits = 32;

  std::uint32_t first = 0;
  int prefix = address_bits;

  static constexpr IpRange around(std::uint32_t ip, int prefix) {
    return {prefix == 0 ? 0 : ip & (~std::uint32_t{0} << (address_bits - prefix)), prefix};
  }

  constexpr bool contains(std::uint32_t ip) const { return around(ip, prefix).first == first; }

  friend auto operator<=>(const IpRange&, const IpRange&) = default;
};

/// Takes "203.0.113.0/24", or one address.
std::optional<IpRange> parse_ip_range(std::string_view text);

std::string ip_text(std::uint32_t ip);
std::string to_string(IpRange range);

}  // namespace tallyho
