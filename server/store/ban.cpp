#include "server/store/ban.hpp"

#include "server/store/profile.hpp"
#include "shared/util/error.hpp"
#include "shared/util/text.hpp"

namespace tallyho::store {

std::string parse_ban_target(std::string_view text) {
  text = trim(text);
  if (text.starts_with("key:") || text.starts_with("token:")) return parse_account(text);
  const auto range = parse_ip_range(text);
  if (!range) {
    throw InputError(quote(text) +
                     " is not an account (key:HEX or token:SUBJECT), an IP address, or a range "
                     "such as 203.0.113.0/24");
  }
  return to_string(*range);
}

void BanList::put(const Ban& ban) {
  by_target_[ban.target] = ban;
  if (const auto range = parse_ip_range(ban.target)) ranges_[*range] = ban.target;
}

void BanList::erase(const std::string& target) {
  by_target_.erase(target);
  if (const auto range = parse_ip_range(target)) ranges_.erase(*range);
}

const Ban* BanList::on_target(std::string_view target, UnixTime now) const {
  const auto found = by_target_.find(target);
  return found != by_target_.end() && found->second.in_force(now) ? &found->second : nullptr;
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
  for (const auto& [target, ban] : by_target_) {
    if (ban.in_force(now)) bans.push_back(ban);
  }
  return bans;
}

}  // namespace tallyho::store
