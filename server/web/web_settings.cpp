#include "server/web/web_settings.hpp"

#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::web {

void describe(SettingTable& table, WebSettings& settings) {
  table.add("web.listen", settings.listen,
            "ADDRESS:PORT, such as 0.0.0.0:27962 or [::]:27962, for the web client and its "
            "WebSocket; or off. Port 0 takes any free one. It has no admin route, and may be "
            "public.");
  table.add(ranges_setting(
      "web.trusted_proxies", settings.trusted_proxies,
      "Addresses or ranges of your own proxies. For these, limits and bans go by the address "
      "in X-Forwarded-For."));
}

std::optional<Address> address_of(const WebSettings& settings) {
  if (settings.listen == "off") return std::nullopt;
  try {
    // A bare number would be taken for an address.
    if (parse_integer(settings.listen)) throw InputError("expected ADDRESS:PORT or off");
    return or_throw(resolve_either_family(settings.listen, default_web_port));
  } catch (const InputError& error) {
    throw InputError("web.listen", 0, error.what());
  }
}

}  // namespace tallyho::web
