#include "server/store/profile.hpp"

#include "protocol/token/token.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {
namespace {

constexpr std::string_view key_prefix = "key:";
constexpr std::string_view token_prefix = "token:";

}  // namespace

std::string key_account(const crypto::PublicKey& client_key) {
  return std::string(key_prefix).append(crypto::to_hex(client_key));
}

std::string token_account(std::string_view subject) {
  return std::string(token_prefix).append(subject);
}

bool has_account_prefix(std::string_view text) {
  return text.starts_with(key_prefix) || text.starts_with(token_prefix);
}

std::string parse_account(std::string_view text) {
  text = trim(text);
  if (text.starts_with(key_prefix)) {
    return key_account(or_throw(crypto::parse_public_key(text.substr(key_prefix.size()))));
  }
  if (text.starts_with(token_prefix) && token::is_valid_subject(text.substr(token_prefix.size()))) {
    return std::string(text);
  }
  throw InputError(quote(text) + " is not an account, which is key:HEX or token:SUBJECT");
}

}  // namespace tallyho::store
