#include "shared/util/text.hpp"

#include <gtest/gtest.h>

#include "shared/util/rate_limit.hpp"

namespace tallyho {
namespace {

using namespace std::string_view_literals;

TEST(Text, AFileReadsTheSameHoweverItWasSaved) {
  for (const std::string_view bytes :
       {"\xC3\xA9\nb\n"sv, "\xEF\xBB\xBF\xC3\xA9\r\nb\r\n"sv, "\xE9\rb\r"sv, "\xE9\r\r\nb\r\r\n"sv,
        "\xFF\xFE\xE9\0\r\0\n\0b\0\n\0"sv, "\xFE\xFF\0\xE9\0\n\0b\0\n"sv}) {
    EXPECT_EQ(decode_text(bytes), "\xC3\xA9\nb\n");
  }
  EXPECT_EQ(decode_text("\xFF\xFE\x3E\xD8\x8A\xDD"sv), "\xF0\x9F\xA6\x8A");
}

TEST(Text, HalfOfAPairOrOfAUnitInUtf16IsReplacedAndCostsNothingElse) {
  const std::string mark = "\xEF\xBF\xBD";
  EXPECT_EQ(decode_text("\xFF\xFE\x3E\xD8z\0"sv), mark + "z");
  EXPECT_EQ(decode_text("\xFF\xFE\x8A\xDDz\0"sv), mark + "z");
  EXPECT_EQ(decode_text("\xFF\xFEz\0\x3E\xD8"sv), "z" + mark);
  EXPECT_EQ(decode_text("\xFF\xFEz\0\n"sv), "z" + mark);
}

TEST(Text, APlainLineHasNoBreakControlOrBrokenSequence) {
  EXPECT_EQ(plain_line("a\nb\x1B[0m\0c\x7F"sv, 99), "a b [0m c ");
  EXPECT_EQ(plain_line("\xC2\x85|\xE2\x80\xA8", 99), " | ");
  EXPECT_EQ(plain_line("\xC0\x8A", 99), "\xEF\xBF\xBD\xEF\xBF\xBD") << "an overlong line feed";
  EXPECT_EQ(plain_line("\xED\xA0\x80", 3), "\xEF\xBF\xBD") << "a surrogate";
  EXPECT_EQ(plain_line("a\xC3\xA9", 2), "a") << "never half a character";
}

TEST(Text, ANumberIsTheWholeTextAndFinite) {
  EXPECT_EQ(parse_number("+1.5e2"), 150);
  for (const char* bad : {"", "1,5", "1 ", "nan", "inf", "1e999", "+-1", "0x10"})
    EXPECT_FALSE(parse_number(bad)) << bad;
  EXPECT_FALSE(parse_integer("1.0"));
}

TEST(RateLimit, AllowsABurstAndThenTheRate) {
  RateLimit limit;
  const auto allowed = [&](Seconds now) {
    int count = 0;
    while (limit.allow(now, {10, 40})) ++count;
    return count;
  };
  EXPECT_EQ(allowed(5e6), 40);
  EXPECT_EQ(allowed(5e6 + 1), 10);
  EXPECT_EQ(allowed(5e6 + 100), 40);
}

}  // namespace
}  // namespace tallyho
