#include "protocol/transport/address.hpp"

#include <enet/enet.h>
#include <fmt/core.h>

#include "shared/util/error.hpp"
#include "shared/util/ip_range.hpp"
#include "shared/util/text.hpp"

namespace tallyho::protocol {

std::string to_string(Address address) {
  return fmt::format("{}:{}", ip_text(address.ip), address.port);
}

std::uint32_t resolve_ip(const std::string& host) {
  if (host.empty() || host.find(':') != std::string::npos) {
    throw InputError(quote(host) + " is not a host name or an IPv4 address");
  }
  ENetAddress found{};
  if (enet_address_set_host(&found, host.c_str()) != 0) {
    throw EnvironmentError("found no IPv4 address for " + quote(host));
  }
  return ENET_NET_TO_HOST_32(found.host);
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

}  // namespace tallyho::protocol
