#include "server/ops/http_settings.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "shared/util/error.hpp"

namespace tallyho::ops {
namespace {

constexpr int default_http_port = 27961;
constexpr std::size_t max_admin_token_bytes = 256;

constexpr std::size_t max_token_name_bytes = 32;
constexpr std::size_t max_named_tokens = 64;

/// Anything else would not survive the trip in a header.
bool is_word(std::string_view text, std::size_t max_bytes) {
  return text.size() <= max_bytes &&
         std::ranges::all_of(text, [](char c) { return c > ' ' && c <= '~'; });
}

/// No error shows the text, as any part of it may be the secret.
Result<std::vector<AdminToken>> parse_named_tokens(std::string_view text) {
  std::vector<AdminToken> tokens;
  for (const std::string_view entry : split(text, ",\n")) {
    if (entry.starts_with('#')) continue;
    const auto fail = [&](std::string_view cause) {
      return input_failure(fmt::format("entry {} {}", tokens.size() + 1, cause));
    };
    const std::vector<std::string_view> parts = split(entry, ":");
    const auto access = parts.size() == 3 ? from_name<TokenAccess>(parts[1]) : std::nullopt;
    if (!access || !is_word(parts[0], max_token_name_bytes) ||
        !is_word(parts[2], max_admin_token_bytes))
      return fail("is not NAME:read:TOKEN or NAME:full:TOKEN, in printable ASCII with no spaces");
    if (std::ranges::count(tokens, parts[2], &AdminToken::secret) > 0)
      return fail("has the same token as an earlier one");
    if (tokens.size() == max_named_tokens) return fail("is one too many");
    tokens.push_back({std::string(parts[0]), *access, std::string(parts[2])});
  }
  return tokens;
}

Setting named_tokens_setting(std::vector<AdminToken>& tokens) {
  const auto print = [&tokens] {
    std::string text;
    for (const auto& [name, access, secret] : tokens)
      text += fmt::format("{}{}:{}:{}", text.empty() ? "" : ",", name, name_of(access), secret);
    return text;
  };
  return {
      .key = "http.admin_tokens",
      .help =
          "Up to 64 more tokens, each NAME:read:TOKEN or NAME:full:TOKEN. The log gives the "
          "name with each command.",
      .type = SettingType::list,
      .parse =
          [&tokens](std::string_view text) { return assign_to(tokens, parse_named_tokens(text)); },
      .print = print,
      .secret = true};
}

Setting token_setting(std::string& token) {
  const auto parse = [&token](std::string_view text) -> Result<> {
    if (!is_word(text, max_admin_token_bytes))
      return input_failure("expected up to 256 characters of printable ASCII, with no spaces");
    token = text;
    return {};
  };
  return {.key = "http.admin_token",
          .help =
              "What the admin API and the live view ask for. With no token set, the server makes "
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
  table.add(named_tokens_setting(settings.named_tokens));
}

std::vector<AdminToken> HttpSettings::all_tokens() const {
  std::vector<AdminToken> tokens = named_tokens;
  if (!admin_token.empty()) tokens.push_back({.secret = admin_token});
  return tokens;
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
