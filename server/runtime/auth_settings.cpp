#include "server/runtime/auth_settings.hpp"

#include <fmt/core.h>

#include "protocol/codec/messages.hpp"
#include "shared/util/error.hpp"

namespace tallyho::app {

void describe(SettingTable& table, AuthSettings& settings) {
  table.add_secret("auth.password", settings.password,
                   "What a client must give to join; empty for none.");
  table.add("auth.require_token", settings.require_token,
            "Whether a client needs a signed join token.");
  table.add(
      "auth.token_keys", settings.token_keys,
      "The public keys that may sign join tokens, each HEX or ID:HEX. List two while rotating.");
  table.add("auth.audience", settings.audience, "The audience that a join token must name.");
}

token::TokenPolicy token_policy_of(const AuthSettings& settings) {
  static_assert(token::max_token_bytes == protocol::max_token_bytes);
  if (settings.password.size() > protocol::max_password_bytes) {
    throw InputError(
        fmt::format("auth.password: longer than {} bytes", protocol::max_password_bytes));
  }
  if (settings.require_token && settings.token_keys.empty()) {
    throw InputError(
        "auth.require_token is set, but auth.token_keys has no key to check tokens with");
  }
  try {
    return {token::parse_trusted_keys(settings.token_keys), settings.audience};
  } catch (const InputError& error) {
    throw InputError("auth.token_keys", 0, error.what());
  }
}

}  // namespace tallyho::app
