#pragma once

#include "protocol/crypto/keys.hpp"

// An account is "key:<64 hex digits>" or "token:<subject>". XP and bans belong to it.
namespace tallyho::store {

std::string key_account(const crypto::PublicKey& client_key);
std::string token_account(std::string_view subject);

/// What someone typed, as the store spells it. Throws InputError.
std::string parse_account(std::string_view text);

}  // namespace tallyho::store
