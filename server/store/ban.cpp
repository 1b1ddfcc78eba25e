#include "server/store/ban.hpp"

#include "server/store/profile.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {

std::string parse_ban_target(std::string_view text) {
  text = trim(text);
  if (has_account_prefix(text)) return parse_account(text);
  const auto range = parse_ip_range(text);
  if (!range) {
    throw InputError(quote(text) +
                     " is not an account (key:HEX or token:SUBJECT), an IP address, or a range "
                     "such as 203.0.113.0/24");
  }
  return to_string(*range);
}

void BanList::apply(const BanChange& change) {
  const auto& [ban, action] = change;
  auto& bans = by_target_[index_of(ban.kind)];
  const auto range = ban.kind == BanKind::ban ? parse_ip_range(ban.target) : std::nullopt;
  if (action == BanAction::lift) {
    bans.erase(ban.target);
    if (range) ranges_.erase(*range);
    return;
  }
  Ban& kept = bans.try_emplace(ban.target, ban).first->second;
  if (action == BanAction::replace || !kept.outlasts(ban)) kept = ban;
  if (range) ranges_[*range] = ban.target;
}

const Ban* BanList::on_target(std::string_view target, UnixTime now, BanKind kind) const {
  const auto& bans = by_target_[index_of(kind)];
  const auto found = bans.find(target);
  return found != bans.end() && found->second.in_force(now) ? &found->second : nullptr;
}

const Ban* BanList::on_address(IpAddress address, UnixTime now) const {
  for (int prefix = IpAddress::bits; prefix >= (address.is_v4() ? v4_prefix : 0); --prefix) {
    const auto range = ranges_.find(IpRange::around(address, prefix));
    if (range == ranges_.end()) continue;
    if (const Ban* ban = on_target(range->second, now)) return ban;
  }
  return nullptr;
}

std::vector<Ban> BanList::in_force(UnixTime now) const {
  std::vector<Ban> bans;
  for (const auto& of_kind : by_target_) {
    for (const auto& [target, ban] : of_kind) {
      if (ban.in_force(now)) bans.push_back(ban);
    }
  }
  return bans;
}

}  // namespace tallyho::store
