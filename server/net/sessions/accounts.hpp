// What sessions need of the account store.
#pragma once

#include <optional>
#include <string>
#include <variant>

#include "protocol/codec/messages.hpp"
#include "protocol/crypto/primitives.hpp"
#include "server/game/commands.hpp"
#include "shared/util/address.hpp"

namespace tallyho::net {

/// Who may come in, and as whom. No call may block.
class Accounts {
 public:
  virtual ~Accounts() = default;

  /// The account of a client that has proved `key`, or why it is refused. One that only
  /// renews a connection brings that connection's `account`, as its token may have expired since.
  virtual std::variant<std::string, protocol::Goodbye> identify(const protocol::Hello& hello,
                                                                const crypto::PublicKey& key,
                                                                Address from,
                                                                const std::string* account) = 0;

  virtual bool needs_password() const = 0;
  virtual bool is_muted(const std::string& /*account*/) const { return false; }

  /// The account has taken a slot, or given it up.
  virtual void open(Slot slot, const std::string& account, const std::string& name) = 0;
  virtual void close(Slot slot) = 0;

  /// What to join with; empty while that is still worth waiting for.
  virtual std::optional<game::Progress> progress(Slot slot) const = 0;
};

}  // namespace tallyho::net
