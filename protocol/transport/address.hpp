#pragma once

#include <compare>
#include <cstdint>
#include <string>
#include <string_view>

namespace tallyho::protocol {

constexpr int default_port = 27960;

/// An IPv4 endpoint, as ENet knows no other. Both numbers are in the machine's byte order.
struct Address {
  std::uint32_t ip = 0;
  std::uint16_t port = 0;

  friend auto operator<=>(const Address&, const Address&) = default;
};

constexpr std::uint32_t loopback_ip = 0x7F000001;

/// "127.0.0.1:27960".
std::string to_string(Address address);

/// Looks up a name or a dotted address, which may block. Throws EnvironmentError.
std::uint32_t resolve_ip(const std::string& host);

/// Takes "host:port", or "host" for `usual_port`. Throws InputError on a bad form.
Address resolve_address(std::string_view text, int usual_port = default_port);

}  // namespace tallyho::protocol
