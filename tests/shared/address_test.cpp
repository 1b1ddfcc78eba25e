#include "shared/util/address.hpp"

#include <gtest/gtest.h>

#include "shared/util/error.hpp"

namespace tallyho {
namespace {

TEST(Address, TakesAHostWithOrWithoutAPort) {
  EXPECT_EQ(to_string(or_throw(resolve_address("127.0.0.2:80"))), "127.0.0.2:80");
  EXPECT_EQ(to_string(or_throw(resolve_address("localhost"))), "127.0.0.1:27960");
  for (const char* bad :
       {"", ":80", "localhost:", "localhost:65536", "localhost:http", "[::1]:80"}) {
    EXPECT_THROW(or_throw(resolve_address(bad)), InputError) << bad;
  }
}

TEST(Address, HoldsEitherFamily) {
  EXPECT_EQ(to_string(Address{parse_ip("2001:DB8:0::9").value(), 80}), "[2001:db8::9]:80");
  EXPECT_EQ(parse_ip("::ffff:127.0.0.1"), loopback_ip);
  EXPECT_FALSE(parse_ip(std::string_view("127.0.0.1\0x", 11)));
  const IpRange network = IpRange::around(parse_ip("2001:db8:ffff::9").value(), 36);
  EXPECT_EQ(to_string(network), "2001:db8:f000::/36");
  EXPECT_FALSE(network.contains(loopback_ip));
  EXPECT_FALSE(parse_ip_range("0.0.0.0/0")->contains(network.first));
}

TEST(IpRange, HoldsOnlyItsOwnFamily) {
  EXPECT_EQ(to_string(parse_ip_range("2001:db8:1:2::9/48").value()), "2001:db8:1::/48");
  EXPECT_FALSE(parse_ip_range("::/129"));
  EXPECT_TRUE(parse_ip_range("::/0")->contains(*parse_ip("2001:db8::9")));
  EXPECT_FALSE(parse_ip_range("::/0")->contains(loopback_ip));
}

TEST(Address, TakesIpv6InBrackets) {
  EXPECT_EQ(to_string(resolve_either_family("[::1]:80", 1).value()), "[::1]:80");
  EXPECT_EQ(to_string(resolve_either_family("[::]", 1).value()), "[::]:1");
  EXPECT_EQ(to_string(resolve_either_family("127.0.0.1:80", 1).value()), "127.0.0.1:80");
  for (const char* bad : {"[", "[]", "[::1", "[::1]80", "[::1]:", "[::1]:65536", "[x]:1", "::1"})
    EXPECT_FALSE(resolve_either_family(bad, 1)) << bad;
}

TEST(IpRange, TakesAnAddressOrARangeAndNothingElse) {
  EXPECT_EQ(to_string(parse_ip_range("10.1.2.3/8").value()), "10.0.0.0/8");
  EXPECT_EQ(to_string(parse_ip_range("10.1.2.3").value()), "10.1.2.3/32");
  EXPECT_TRUE(parse_ip_range("0.0.0.0/0")->contains(IpAddress::v4(0xFFFFFFFF)));
  EXPECT_FALSE(parse_ip_range("10.0.0.0/8")->contains(IpAddress::v4(0x0B000000)));
  for (const char* bad :
       {"", "10.1.2", "1.10.1.2.3", "10.1.2.256", "010.1.2.3", "10.1.2.3/33", "10.1.2.3/"}) {
    EXPECT_FALSE(parse_ip_range(bad)) << bad;
  }
}

}  // namespace
}  // namespace tallyho
