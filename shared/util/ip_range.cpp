#include "shared/util/ip_range.hpp"

#include <fmt/core.h>

#include "shared/util/text.hpp"

namespace tallyho {

std::optional<IpRange> parse_ip_range(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto prefix = slash == std::string_view::npos ? IpRange::address_bits
                                                      : parse_integer(text.substr(slash + 1));
  if (!prefix || *prefix < 0 || *prefix > IpRange::address_bits) return std::nullopt;

  const std::string_view address = text.substr(0, slash);
  std::uint32_t ip = 0;
  for (const std::string_view part : split(address, ".")) {
    ip = ip << 8 | static_cast<std::uint8_t>(parse_integer(part).value_or(0));
  }
  // Whatever is not four plain numbers up to 255 is written back differently.
  if (ip_text(ip) != address) return std::nullopt;
  return IpRange::around(ip, static_cast<int>(*prefix));
}

std::string ip_text(std::uint32_t ip) {
  return fmt::format("{}.{}.{}.{}", ip >> 24, ip >> 16 & 255, ip >> 8 & 255, ip & 255);
}

std::string to_string(IpRange range) {
  return fmt::format("{}/{}", ip_text(range.first), range.prefix);
}

}  // namespace tallyho
