// Checks a client's password and join token, and names its account.
#pragma once

#include <variant>

#include "protocol/codec/messages.hpp"
#include "server/runtime/config.hpp"

namespace tallyho::runtime {

/// All of letting a client in that needs no store.
class Authenticator {
 public:
  /// Throws InputError for settings under which nobody could join.
  explicit Authenticator(const AuthSettings& settings)
      : settings_(settings), tokens_(token_policy_of(settings)) {}

  /// After the settings have changed.
  void refresh() { tokens_ = token_policy_of(settings_); }

  /// As net::Accounts has it.
  std::variant<std::string, protocol::Goodbye> identify(const protocol::Hello& hello,
                                                        const crypto::PublicKey& key,
                                                        const std::string* known_account) const;
  bool needs_password() const { return !settings_.password.empty(); }

 private:
  const AuthSettings& settings_;
  token::TokenPolicy tokens_;
};

}  // namespace tallyho::runtime
