// Bans on accounts and on ranges of addresses. A mute is a ban from chat.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "server/store/profile.hpp"
#include "shared/util/address.hpp"
#include "shared/util/names.hpp"

namespace tallyho::store {

constexpr std::size_t max_ban_reason_bytes = 200;

enum class BanKind : std::uint8_t { ban, mute };

/// Of their tables, and of their lists in JSON.
constexpr auto names_of(BanKind) { return std::to_array<std::string_view>({"bans", "mutes"}); }
constexpr std::array ban_kinds{BanKind::ban, BanKind::mute};

struct Ban {
  std::string target;  ///< an account, or a range such as "203.0.113.0/24"
  std::string reason;
  std::optional<UnixTime> expires_at;  ///< empty for never
  std::string name;                    ///< that the player went by, if one is known
  BanKind kind = BanKind::ban;

  bool in_force(UnixTime now) const { return !expires_at || now < *expires_at; }
  bool outlasts(const Ban& other) const { return other.expires_at && in_force(*other.expires_at); }

  friend bool operator==(const Ban&, const Ban&) = default;
};

enum class BanAction : std::uint8_t {
  add,  ///< unless the target has one that outlasts it
  replace,
  lift,
};

constexpr auto names_of(BanAction) {
  return std::to_array<std::string_view>({"add", "replace", "lift"});
}

struct BanChange {
  Ban ban;
  BanAction action = BanAction::add;
};

/// An account, an address or a range, as the store spells it. Throws InputError.
std::string parse_ban_target(std::string_view text);

/// At most one of each kind for each target.
class BanList {
 public:
  void apply(const BanChange& change);

  const Ban* on_target(std::string_view target, UnixTime now, BanKind kind = BanKind::ban) const;

  /// The ban on the narrowest range that holds `address`.
  const Ban* on_address(IpAddress address, UnixTime now) const;

  /// By kind, and then by target.
  std::vector<Ban> in_force(UnixTime now) const;
  std::size_t size() const { return by_target_[0].size() + by_target_[1].size(); }

 private:
  std::array<std::map<std::string, Ban, std::less<>>, ban_kinds.size()> by_target_;
  std::map<IpRange, std::string> ranges_;  ///< to their targets
};

}  // namespace tallyho::store
