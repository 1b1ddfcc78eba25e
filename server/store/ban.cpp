#include "server/store/ban.hpp"

#include <arpa/inet.h>
#include <fmt/core.h>

#include "server/store/account.hpp"
#include "shared/base/error.hpp"
#include "shared/base/text.hpp"

namespace tallyho::store {
namespace {

using AddressRange = std::pair<std::uint32_t, int>;

constexpr int address_bits = 32;

AddressRange range_around(std::uint32_t address, int prefix) {
  return {prefix == 0 ? 0 : address & (~std::uint32_t{0} << (address_bits - prefix)), prefix};
}

std::optional<AddressRange> parse_range(std::string_view text) {
  const std::size_t slash = text.find('/');
  const auto prefix =
      slash == std::string_view::npos ? address_bits : parse_integer(text.substr(slash + 1));
  in_addr address{};
  if (!prefix || *prefix < 0 || *prefix > address_bits ||
      inet_pton(AF_INET, std::string(text.substr(0, slash)).c_str(), &address) != 1) {
    return std::nullopt;
  }
  return range_around(ntohl(address.s_addr), static_cast<int>(*prefix));
}

}  // namespace

std::string parse_ban_target(std::string_view text) {
  text = trim(text);
  if (text.starts_with("key:") || text.starts_with("token:")) return parse_account(text);
  const auto range = parse_range(text);
  if (!range) {
    throw InputError(quote(text) +
                     " is not an account (key:HEX or token:SUBJECT), an IPv4 address, or a range "
                     "such as 203.0.113.0/24");
  }
  const auto [first, prefix] = *range;
  return fmt::format("{}.{}.{}.{}/{}", first >> 24, first >> 16 & 255, first >> 8 & 255,
                     first & 255, prefix);
}

void BanList::put(const Ban& ban) {
  by_target_[ban.target] = ban;
  if (const auto range = parse_range(ban.target)) ranges_[*range] = ban.target;
}

void BanList::erase(const std::string& target) {
  by_target_.erase(target);
  if (const auto range = parse_range(target)) ranges_.erase(*range);
}

const Ban* BanList::on_target(std::string_view target, UnixTime now) const {
  const auto found = by_target_.find(target);
  return found != by_target_.end() && found->second.in_force(now) ? &found->second : nullptr;
}

const Ban* BanList::on_address(std::uint32_t address, UnixTime now) const {
  for (int prefix = address_bits; prefix >= 0; --prefix) {
    const auto range = ranges_.find(range_around(address, prefix));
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
