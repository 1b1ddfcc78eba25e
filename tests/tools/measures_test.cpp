#include <fmt/core.h>
#include <gtest/gtest.h>

#include "client-stub/tools/bots/interpolation.hpp"
#include "client-stub/tools/bots/swarm.hpp"
#include "client-stub/tools/cli/server_reading.hpp"
#include "client-stub/tools/cli/thresholds.hpp"
#include "tests/support/errors.hpp"

namespace tallyho::client {
namespace {

TEST(PositionHistory, GivesTheTruthBetweenTicksButNotAcrossALostOne) {
  PositionHistory history;
  for (const int tick : {10, 11, 13, 14})
    history.add(tick, {.position = {static_cast<float>(4 * tick), 0, 0}}, {});
  EXPECT_EQ(history.at(10.25).value_or(PositionHistory::Sample{}).position.x, 41);
  EXPECT_EQ(history.at(13.5).value_or(PositionHistory::Sample{}).position.x, 54);
  for (const double unknown : {9.5, 12.0, 14.5}) EXPECT_FALSE(history.at(unknown)) << unknown;
}

TEST(PositionHistory, IsBrokenByATeleportOrASpawnButNotBySpeed) {
  PositionHistory history;
  history.add(1, {}, {});
  history.add(3, {.position = {100, 0, 0}, .velocity = {3200, 0, 0}}, {});
  EXPECT_TRUE(history.unbroken(1, 3));
  EXPECT_FALSE(history.unbroken(1, 4));
  history.add(4, {.position = {200, 0, 0}, .life = Life::down}, {});
  EXPECT_FALSE(history.unbroken(3.5, 4));
  EXPECT_TRUE(history.unbroken(4, 4));
  history.add(5, {.position = {200, 0, 0}}, {});
  EXPECT_FALSE(history.unbroken(4, 5));
}

TEST(Histogram, RoundsUpAndCountsAnUnboundedErrorAtItsLimit) {
  Histogram errors = SwarmTotals{}.interpolation_error;
  for (int i = 0; i < 98; ++i) errors.add(1.99);
  for (int i = 0; i < 2; ++i) errors.add(std::numeric_limits<double>::infinity());
  EXPECT_EQ(errors.percentile(50), 2);
  EXPECT_EQ(errors.percentile(99), max_interpolation_error);
}

TEST(Series, AWeekStaysSmallAndKeepsItsMeanAndItsOneSpike) {
  constexpr int samples = 7 * 24 * 3600 * 2;
  report::Series mean;
  report::Series highest(report::Series::Keep::highest);
  for (int i = 0; i < samples; ++i) {
    mean.add(i, i % 2);
    highest.add(i, i == 777777 ? 50 : 1);
  }
  EXPECT_LE(mean.points().size(), report::Series::max_points);
  EXPECT_GE(mean.points().size(), report::Series::max_points / 2);
  for (const report::Point point : mean.points()) EXPECT_EQ(point.y, 0.5);
  const report::Point spike = std::ranges::max(highest.points(), {}, &report::Point::y);
  EXPECT_EQ(spike.y, 50);
  EXPECT_NEAR(spike.x, 777777, 1024);
}

TEST(Chart, AValueThatIsNotANumberBreaksTheLine) {
  const report::Line line{"", report::blue, {{0, 0}, {1, std::nan("")}, {2, 1}}};
  const std::string svg = report::draw_chart({.lines = {line}}, 2);
  EXPECT_NE(svg.find("h0M"), std::string::npos);
  EXPECT_EQ(svg.find("h0L"), std::string::npos);
}

TEST(Threshold, EachSignMeansWhatItSays) {
  const std::array<std::string_view, 1> keys{"x"};
  const std::pair<const char*, const char*> cases[] = {{"x>2", "3"},  {"x>=2", "23"},
                                                       {"x<2", "1"},  {"x<=2", "12"},
                                                       {"x==2", "2"}, {" X != 2.0 ", "13"}};
  for (const auto& [text, expected] : cases) {
    std::string failing;
    for (const int figure : {1, 2, 3}) {
      if (Threshold(text, keys).failure(figure)) failing += std::to_string(figure);
    }
    EXPECT_EQ(failing, expected) << text;
  }
}

ServerReading reading_with(int within_1_ms, int within_2_ms, int ticks, Seconds time) {
  return parse_reading(fmt::format("# TYPE tallyho_tick_duration_seconds histogram\n"
                                   "tallyho_tick_duration_seconds_bucket{{le=\"0.001\"}} {}\n"
                                   "tallyho_tick_duration_seconds_bucket{{le=\"0.002\"}} {}\n"
                                   "tallyho_tick_duration_seconds_bucket{{le=\"+Inf\"}} {}\n"
                                   "tallyho_tick_duration_seconds_count {}\n"
                                   "tallyho_tick_duration_seconds_sum {}\n"
                                   "tallyho_tick_overruns_total 3\n"
                                   "process_cpu_seconds_total {}\n"
                                   "process_resident_memory_bytes {}\n",
                                   within_1_ms, within_2_ms, ticks, ticks, ticks * 0.0005, time / 4,
                                   time * (1 << 20)),
                       time);
}

TEST(ServerReading, FiguresCoverOnlyTheTimeBetweenTwoReadings) {
  const ServerReading first = reading_with(0, 500, 1000, 10);
  const auto interval =
      interval_between(first, reading_with(98, 600, 1100, 12)).value_or(report::ServerInterval{});
  EXPECT_EQ(interval.ticks, 100);
  EXPECT_EQ(interval.overruns, 0);
  EXPECT_NEAR(interval.tick_mean_ms, 0.5, 1e-9);
  EXPECT_NEAR(interval.tick_p99_ms, 1.5, 1e-9);
  EXPECT_EQ(interval.cpu_percent, 25);
  EXPECT_EQ(interval.memory_mib, 12);
  EXPECT_EQ(interval.memory_growth_mib, 2);
  EXPECT_FALSE(interval_between(first, reading_with(5, 5, 5, 12)));
  EXPECT_EQ(test::error_from<EnvironmentError>([] { parse_reading("<html>", 0); }),
            "it has no process_cpu_seconds_total");
}

}  // namespace
}  // namespace tallyho::client
