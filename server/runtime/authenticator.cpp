#include "server/runtime/authenticator.hpp"

#include <fmt/core.h>

#include "server/store/ban.hpp"
#include "server/store/profile.hpp"

namespace tallyho::runtime {
namespace {

using protocol::Goodbye;
using protocol::Reason;

Goodbye refusal_for(token::TokenFault fault) {
  if (fault == token::TokenFault::expired)
    return {Reason::token_expired, "the join token has expired"};
  return {Reason::token_invalid,
          fmt::format("the join token is not valid here ({})", name_of(fault))};
}

}  // namespace

std::variant<std::string, Goodbye> Authenticator::identify(const protocol::Hello& hello,
                                                           const crypto::PublicKey& key,
                                                           const std::string* known_account) const {
  if (needs_password() && !crypto::equal_secrets(settings_.password, hello.password)) {
    return Goodbye{Reason::password,
                   hello.password.empty() ? "this server needs a password" : "wrong password"};
  }
  std::string account = store::key_account(key);
  if (known_account != nullptr) {
    account = *known_account;
  } else if (!hello.token.empty()) {
    const auto result = token::verify_token(hello.token, tokens_, key, store::unix_now());
    if (const auto* fault = std::get_if<token::TokenFault>(&result)) return refusal_for(*fault);
    account = store::token_account(std::get<token::Claims>(result).subject);
  } else if (settings_.require_token) {
    return Goodbye{Reason::token_required, "this server needs a join token"};
  }
  return account;
}

}  // namespace tallyho::runtime
