#include "server/ops/http_settings.hpp"

#include <algorithm>

#include "shared/util/error.hpp"

namespace tallyho::ops {
namespace {

constexpr int default_http_port = 27961;
constexpr std::size_t max_admin_token_bytes = 256;

Setting token_setting(std::string& token) {
  const auto parse = [&token](std::string_view text) -> Result<> {
    // Anything else would not survive the trip in a header.
    if (text.size() > max_admin_token_bytes ||
        !std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; })) {
      return input_failure("expected up to 256 characters of printable ASCII, with no spaces");
    }
    token = text;
    return {};
  };
  return {.key = "http.admin_token",
          .help =
              "What the admin API and the live view ask for. When it is empty the server makes "
              "one, and logs a link that holds it.",
          .parse = parse,
          .print = [&token] { return token; },
          .secret = true};
}

}  // namespace

void describe(SettingTable& table, HttpSettings& settings) {
  table.add("http.listen", settings.listen,
            "ADDRESS:PORT for health, metrics, the admin API and the live view, or off. Port 0 "
            "takes any free one. It is not encrypted, so keep it on a private network.");
  table.add(token_setting(settings.admin_token));
}

std::optional<Address> address_of(const HttpSettings& settings) {
  if (settings.listen == "off") return std::nullopt;
  try {
    // A bare number would be taken for an address.
    if (parse_integer(settings.listen)) throw InputError("expected ADDRESS:PORT or off");
    return or_throw(resolve_address(settings.listen, default_http_port));
  } catch (const InputError& error) {
    throw InputError("http.listen", 0, error.what());
  }
}

}  // namespace tallyho::ops
