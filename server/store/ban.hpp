// Bans on accounts and on ranges of addresses.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/profile.hpp"
#include "shared/util/address.hpp"

namespace tallyho::store {

constexpr std::size_t max_ban_reason_bytes = 200;

struct Ban {
  std::string target;  ///< an account, or an IPv4 range such as "203.0.113.0/24"
  std::string reason;
  std::optional<UnixTime> expires_at;  ///< empty for never

  bool in_force(UnixTime now) const { return !expires_at || now < *expires_at; }

  friend bool operator==(const Ban&, const Ban&) = default;
};

/// An account, an address or a range, as the store spells it. Throws InputError.
std::string parse_ban_target(std::string_view text);

/// At most one ban for each target.
class BanList {
 public:
  void put(const Ban& ban);
  void erase(const std::string& target);

  const Ban* on_target(std::string_view target, UnixTime now) const;

  /// The ban on the narrowest range that holds `address`.
  const Ban* on_address(IpAddress address, UnixTime now) const;

  std::vector<Ban> in_force(UnixTime now) const;
  std::size_t size() const { return by_target_.size(); }

 private:
  std::map<std::string, Ban, std::less<>> by_target_;
  std::map<IpRange, std::string> ranges_;  ///< to their targets
};

}  // namespace tallyho::store
