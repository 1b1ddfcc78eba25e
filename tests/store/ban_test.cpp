#include "server/store/ban.hpp"

#include <gtest/gtest.h>

#include "shared/util/error.hpp"

namespace tallyho::store {
namespace {

TEST(Ban, ATargetHasOneSpelling) {
  EXPECT_EQ(parse_ban_target(" 203.0.113.9 "), "203.0.113.9/32");
  EXPECT_EQ(parse_ban_target("203.0.113.200/25"), "203.0.113.128/25");
  EXPECT_EQ(parse_ban_target("9.9.9.9/0"), "0.0.0.0/0");
  EXPECT_EQ(parse_ban_target("0:0::1"), "::1/128");
  EXPECT_EQ(parse_ban_target("key:" + std::string(64, 'A')), "key:" + std::string(64, 'a'));
  EXPECT_EQ(parse_ban_target("token:Steam|42"), "token:Steam|42");
  for (const char* bad : {"", "a name", "1.2.3", "1.2.3.256", "1.2.3.4/33", "1.2.3.4/-1",
                          "1.2.3.4/", "::1/129", "key:abc", "token:", "token:a\nb", "token:\xFF"}) {
    EXPECT_THROW(parse_ban_target(bad), InputError) << bad;
  }
}

TEST(Ban, TheNarrowestRangeInForceApplies) {
  BanList bans;
  bans.apply({{"10.0.0.0/8", "wide"}});
  bans.apply({{"10.1.2.3/32", "narrow", 100}});
  const auto reason = [&](std::uint32_t address, UnixTime now) {
    const Ban* ban = bans.on_address(IpAddress::v4(address), now);
    return ban != nullptr ? ban->reason : "none";
  };
  EXPECT_EQ(reason(0x0A010203, 99), "narrow");
  EXPECT_EQ(reason(0x0A010203, 100), "wide");
  EXPECT_EQ(reason(0x0AFFFFFF, 0), "wide");
  EXPECT_EQ(reason(0x09FFFFFF, 0), "none");
  EXPECT_EQ(reason(0x0B000000, 0), "none");
  EXPECT_EQ(bans.in_force(100).size(), 1);
  bans.apply({{"10.0.0.0/8"}, BanAction::lift});
  EXPECT_EQ(reason(0x0AFFFFFF, 0), "none");
  bans.apply({{"0.0.0.0/0", "all"}});
  EXPECT_EQ(reason(0xFFFFFFFF, 0), "all");
}

}  // namespace
}  // namespace tallyho::store
